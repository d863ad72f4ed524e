#include "harness/stand_in_model.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "support/error.hpp"

namespace sqlscout::test {
namespace {

// False at the end of the connection.
bool receive_more(int connection, std::string& received) {
  std::array<char, 4096> buffer{};
  const ssize_t size = ::recv(connection, buffer.data(), buffer.size(), 0);
  if (size > 0) received.append(buffer.data(), static_cast<std::size_t>(size));
  return size > 0;
}

}  // namespace

std::string delta_event(const nlohmann::json& delta, const nlohmann::json& finish_reason) {
  const nlohmann::json choice{{"index", 0}, {"delta", delta}, {"finish_reason", finish_reason}};
  return fmt::format("data: {}\n\n", nlohmann::json{{"choices", nlohmann::json::array({choice})}}.dump());
}

ScriptedReply typed_events(const std::string& events) {
  ScriptedReply reply{.headers = "Retry-After: 0\r\n"};
  for (const nlohmann::json& event : nlohmann::json::parse(events)) {
    reply.body += fmt::format("event: {}\ndata: {}\n\n", event.at("type").get<std::string>(), event.dump());
  }
  return reply;
}

ScriptedReply says(const std::string& text) {
  return {delta_event({{"content", text}}) + delta_event(nlohmann::json::object(), "stop") + "data: [DONE]\n\n"};
}

ScriptedReply calls(const std::string& tool, const nlohmann::json& arguments) {
  const std::string text = arguments.is_string() ? arguments.get<std::string>() : arguments.dump();
  const nlohmann::json call{{"index", 0}, {"id", "call_1"}, {"function", {{"name", tool}, {"arguments", text}}}};
  return {delta_event({{"tool_calls", nlohmann::json::array({call})}}, "tool_calls") + "data: [DONE]\n\n"};
}

ScriptedReply refuses(int status, const std::string& message) {
  return {nlohmann::json{{"error", {{"message", message}}}}.dump(), status, "Retry-After-Ms: 1\r\n"};
}

StandInModel::StandInModel(std::vector<ScriptedReply> script)
    : script_(std::move(script)), listener_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  ::setenv("no_proxy", "127.0.0.1", 1);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (::bind(listener_, generic, size) != 0 || ::listen(listener_, 4) != 0 ||
      ::getsockname(listener_, generic, &size) != 0) {
    fail(ErrorKind::internal, "The stand-in model cannot listen on loopback.");
  }
  port_ = ntohs(address.sin_port);
  thread_ = std::thread([this] {
    for (int connection = 0; (connection = ::accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;
         ::close(connection)) {
      serve(connection);
    }
  });
}

StandInModel::~StandInModel() {
  ::shutdown(listener_, SHUT_RDWR);
  thread_.join();
  ::close(listener_);
}

ModelSettings StandInModel::settings(ModelApi api) const {
  const std::string address = fmt::format("http://127.0.0.1:{}", port_);
  return {.name = "stand-in",
          .openai_base_url = address + "/v1",
          .openai_api_key = "stand-in-key",
          .anthropic_base_url = address,
          .anthropic_api_key = "anthropic-stand-in-key",
          .api = api};
}

std::map<std::string, std::string> StandInModel::environment() const {
  const ModelSettings model = settings();
  return {{"SQLSCOUT_MODEL", model.name},
          {"SQLSCOUT_MODEL_API", ""},
          {"OPENAI_BASE_URL", model.openai_base_url},
          {"OPENAI_API_KEY", model.openai_api_key}};
}

std::vector<StandInModel::Request> StandInModel::requests() const {
  const std::scoped_lock lock(mutex_);
  return requests_;
}

void StandInModel::serve(int connection) {
  std::string received;
  const auto body = [&] { return received.starts_with("GET ") ? "null" : received.substr(received.find("\r\n\r\n")); };
  while (!received.contains("\r\n\r\n") || !nlohmann::json::accept(body())) {
    if (!receive_more(connection, received)) return;
  }
  std::unique_lock lock(mutex_);
  const ScriptedReply& reply = script_.at(std::min(requests_.size(), script_.size() - 1));
  requests_.push_back({received.substr(0, received.find("\r\n\r\n") + 2), nlohmann::json::parse(body())});
  lock.unlock();

  const std::string response =
      fmt::format("HTTP/1.1 {} Scripted\r\nConnection: close\r\n{}\r\n{}", reply.status, reply.headers, reply.body);
  ::send(connection, response.data(), response.size(), MSG_NOSIGNAL);
  while (reply.hangs && receive_more(connection, received)) {
  }
}

}  // namespace sqlscout::test
