#include "schema_index/embeddings/endpoint.hpp"

#include "support/http_client.hpp"
#include "support/provider_errors.hpp"
#include "support/terminal.hpp"
#include "support/text.hpp"

namespace sqlscout::schema_index {

std::vector<nlohmann::json> Endpoint::ask(const nlohmann::json& request, const char* list, std::size_t count,
                                          const Deadline& deadline) const {
  const std::string body = post(request, deadline);
  nlohmann::json reply = nlohmann::json::parse(body, nullptr, false);
  if (!reply.contains(list) || !reply[list].is_array()) {
    fail_on_reply(
        fmt::format("has no list \"{}\": {}", list, terminal_line(provider_error_text(without_key(body, trim(key))))));
  }
  if (reply[list].size() != count) fail_on_reply(fmt::format("has {} items for {} texts", reply[list].size(), count));
  std::vector<nlohmann::json> ordered(count);
  for (nlohmann::json& item : reply[list]) {
    if (!item.is_object()) fail_on_reply("has an item that is not an object");
    // Servers that leave out zeros give the first item no index.
    const nlohmann::json& index = item.emplace("index", 0U).first.value();
    if (!index.is_number_unsigned() || index >= count || !ordered[index.get<std::size_t>()].is_null()) {
      fail_on_reply("does not number its items one for each text");
    }
    const auto place = index.get<std::size_t>();
    ordered[place] = std::move(item);
  }
  return ordered;
}

std::string Endpoint::post(const nlohmann::json& body, const Deadline& deadline) const {
  constexpr std::size_t largest_reply = 64UZ * 1024 * 1024;
  HttpRequest request{std::string(trim(url)),
                      {{"Content-Type", "application/json"}},
                      body.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)};
  if (!trim(key).empty()) request.headers["Authorization"] = fmt::format("Bearer {}", trim(key));
  if (!is_http_url(request.url)) {
    fail(ErrorKind::configuration, "Set {} to an address that starts with http:// or https://.", url_variable);
  }
  for (int retries = 0;; ++retries) {
    std::string reply;
    const HttpResponse response = http_post(
        request, deadline, [&](std::string_view bytes) { return reply.append(bytes).size() <= largest_reply; });
    if (reply.size() > largest_reply) fail_on_reply("is larger than 64 MiB");
    const long status = response.status;
    if (status / 100 == 2 && response.transport_error.empty()) return reply;
    if (const auto delay = retry_delay(response, retries); delay && Deadline::Clock::now() + *delay < deadline.at) {
      pause_for(*delay, deadline);
      continue;
    }
    const std::string cause =
        response.transport_error.empty()
            ? fmt::format("HTTP {}, {}", status, provider_error_text(without_key(response.error_body, trim(key))))
            : response.transport_error;
    const std::string message = fmt::format("The server at {} failed ({}). Check that setting, {}.", url_variable,
                                            terminal_line(cause), other_variables);
    if (status == 400 || status == 413 || status == 422) throw RequestRejected(ErrorKind::model, message);
    throw Error(ErrorKind::model, message);
  }
}

void Endpoint::fail_on_reply(std::string_view fault) const {
  fail(ErrorKind::model, "The reply from {} {}. Check that setting, {}.", url_variable, fault, other_variables);
}

std::string text_for_endpoint(std::string_view text) {
  constexpr std::size_t longest_bytes = 1000;  // Under the 512 tokens that llama-server and many models take.
  text = trim(text);
  return std::string(text.empty() ? "-" : utf8_prefix(text, longest_bytes));
}

}  // namespace sqlscout::schema_index
