#include "host/models/http_model.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "host/models/token_estimate.hpp"
#include "support/http_client.hpp"
#include "support/log.hpp"
#include "support/provider_errors.hpp"
#include "support/terminal.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

bool is_about_account(long status) { return status == 401 || status == 402 || status == 403 || status == 429; }

// No two providers share a code for it.
bool says_context_too_long(const Complaint& complaint) {
  constexpr std::array phrases{"context length",        "context_length",     "context window",
                               "context size",          "prompt is too long", "input is too long",
                               "range of input length", "input token count",  "maximum prompt length",
                               "reduce the length",     "model token limit"};
  if (complaint.context_too_long || complaint.status == 413) return true;
  const std::string text = to_lower(complaint.text);
  return !is_about_account(complaint.status) &&
         std::ranges::any_of(phrases, [&](const char* phrase) { return text.contains(phrase); });
}

std::string advice_for(long status, const std::string& prefix) {
  switch (status) {
    case 401:
    case 403: return fmt::format("Check {}_API_KEY.", prefix);
    case 404:
      return fmt::format("Check SQLSCOUT_MODEL, and {}_BASE_URL{}.", prefix,
                         prefix == "OPENAI" ? ", which usually ends in /v1" : "");
    case 402:
    case 429: return "Wait and ask again, or check the account's quota.";
    case 407: return "Put the proxy's user and password in https_proxy or http_proxy.";
    default:
      return status / 100 == 3 ? fmt::format("Set {}_BASE_URL to the address that it redirects to.", prefix)
                               : "Ask again, or try another model.";
  }
}

[[noreturn]] void report_failure(const Endpoint& endpoint, const HttpResponse& response, const Complaint& complaint) {
  if (response.status == 0) {
    fail(ErrorKind::model,
         "Cannot reach the model: {}. Check {}_BASE_URL and any proxy variables, and that the server is running.",
         response.transport_error, endpoint.variable_prefix);
  }
  const std::string cause =
      without_key(complaint.text.empty() ? response.transport_error : complaint.text, endpoint.key);
  if (says_context_too_long(complaint)) {
    throw ContextTooLong(fmt::format(
        "The request is too long for the model: {}\nGive the model a longer context, or set SQLSCOUT_CONTEXT_TOKENS to "
        "the one that it has.",
        cause));
  }
  const std::string status = response.status / 100 == 2 ? "" : fmt::format(" with HTTP {}", response.status);
  fail(ErrorKind::model, "The model failed{}: {}\n{}", status, cause,
       advice_for(complaint.status, endpoint.variable_prefix));
}

// Some local servers give calls no id, or all the same one, but each reply must name its call.
void name_calls(Message& message, std::size_t position) {
  std::erase_if(message.calls, [](const ToolCall& call) { return call.name.empty(); });
  std::set<std::string> taken;
  for (ToolCall& call : message.calls) {
    if (call.id.empty() || taken.contains(call.id)) call.id = fmt::format("call_{}_{}", position, taken.size());
    taken.insert(call.id);
    if (trim(call.arguments).empty()) call.arguments = "{}";
  }
}

std::string fingerprint_of(const Message& message) {
  return fmt::format("{}/{}", std::hash<std::string>()(message.text), message.calls.size());
}

}  // namespace

ModelReply HttpModel::reply(std::span<const Message> messages, std::span<const Tool> tools, const Deadline& deadline,
                            const ReplyListener& listener) {
  Prompting prompting{messages, tools, proven_};
  for (int retries = 0;;) {
    Json body = body_for(prompting);
    body.merge_patch(endpoint_.options);
    body["model"] = endpoint_.model;
    body["stream"] = true;
    const std::unique_ptr<ReplyStream> stream = open_stream(prompting, listener);
    HttpResponse response = http_post({endpoint_.url, endpoint_.headers, json_line(body)}, deadline,
                                      [&](std::string_view bytes) { return stream->feed(bytes); });
    stream->end();
    if (stream->complete()) return accept(*stream, prompting);
    if (stream->was_heard() && listener.restarted) listener.restarted();

    const bool accepted = response.status / 100 == 2;
    const Complaint complaint =
        accepted ? stream->complaint() : Complaint{response.status, provider_error_text(response.error_body)};
    if (accepted && complaint.text.empty() && response.transport_error.empty()) {
      response.transport_error = "the reply ended early, or was not in this API's format";
    }
    if (says_context_too_long(complaint)) report_failure(endpoint_, response, complaint);
    if (work_around(complaint, prompting)) continue;
    const auto delay = retry_delay({complaint.status, response.headers, {}, response.transport_error}, retries++);
    if (!delay) report_failure(endpoint_, response, complaint);
    log::info(fmt::format("The model's server failed ({}); trying again in {} ms.",
                          response.transport_error.empty() ? fmt::format("HTTP {}", complaint.status)
                                                           : terminal_line(response.transport_error),
                          delay->count()));
    pause_for(*delay, deadline);
  }
}

bool HttpModel::work_around(const Complaint& complaint, Prompting& prompting) const {
  if (complaint.status < 400 || is_about_account(complaint.status)) return false;
  for (const Workaround workaround : workarounds_for({complaint.status, to_lower(complaint.text)}, prompting)) {
    if (!prompting.workarounds.insert(workaround).second) continue;
    const std::string said = terminal_line(without_key(complaint.text, endpoint_.key));
    if (workaround == Workaround::no_tools) {
      log::info(fmt::format("The model's server refused a request with tools ({}); going on without them.", said));
    } else {
      log::debug(fmt::format("The model's server refused a request ({}); asking in another way.", said));
    }
    return true;
  }
  return false;
}

ModelReply HttpModel::accept(const ReplyStream& stream, const Prompting& prompting) {
  proven_ = prompting.workarounds;
  ModelReply reply = stream.reply();
  Message& message = reply.message;
  message.text = std::string(trim(message.text));
  name_calls(message, prompting.messages.size());
  message.provider_data = json_line(
      {{"model", endpoint_.model}, {"fingerprint", fingerprint_of(message)}, {"keepsake", stream.keepsake()}});

  Usage& usage = reply.usage;
  // Ollama drops what does not fit and says nothing; only its count gives that away.
  constexpr std::size_t smallest_context = 2000;
  if (usage.input_tokens >= smallest_context && usage.input_tokens < estimate_tokens(prompting.messages) / 2 &&
      !std::exchange(warned_of_cut_input_, true)) {
    log::warning(fmt::format(
        "The model's server read only {} tokens of a much longer request, so it may have dropped some. Give the model "
        "a longer context (OLLAMA_CONTEXT_LENGTH in Ollama), or set SQLSCOUT_CONTEXT_TOKENS to the one that it has.",
        usage.input_tokens));
  }
  usage.estimated = usage.input_tokens == 0 || usage.output_tokens == 0;
  if (usage.input_tokens == 0) {
    usage.input_tokens = estimate_tokens(
        prompting.messages, prompting.uses(Workaround::no_tools) ? std::span<const Tool>() : prompting.tools);
  }
  if (usage.output_tokens == 0)
    usage.output_tokens = estimate_tokens(std::span(&message, 1)) + estimate_tokens(stream.reasoning());
  return reply;
}

Json HttpModel::keepsake_of(const Message& message) const {
  const Json data = parse_json(message.provider_data);
  return text_member(data, "model") == endpoint_.model ? member(data, "keepsake") : Json();
}

Json HttpModel::verbatim(const Message& message, const Prompting& prompting) const {
  const bool unchanged = text_member(parse_json(message.provider_data), "fingerprint") == fingerprint_of(message);
  return unchanged && !prompting.uses(Workaround::no_replay) ? keepsake_of(message) : Json();
}

std::string sendable_arguments(const ToolCall& call) {
  const Json arguments = parse_json(call.arguments);
  if (!arguments.is_object()) return "{}";
  return Json::accept(call.arguments) ? call.arguments : json_line(arguments);  // Without its comments.
}

Json sendable_schema(const Tool& tool) {
  Json schema = parse_json(tool.input_schema);
  if (!schema.is_object()) schema = Json::object();
  schema["type"] = "object";
  if (!schema.contains("properties")) schema["properties"] = Json::object();
  return schema;
}

std::string system_text(std::span<const Message> messages) {
  std::vector<std::string> parts;
  for (const Message& message : messages) {
    if (message.role == Role::system) parts.push_back(message.text);
  }
  return join(parts, "\n\n");
}

}  // namespace sqlscout::host
