#include "host/models/chat_completions.hpp"

#include <algorithm>

#include "host/json.hpp"
#include "host/models/chat_stream.hpp"
#include "support/error.hpp"
#include "support/http_client.hpp"
#include "support/log.hpp"
#include "support/provider_errors.hpp"
#include "support/terminal.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

const char* role_name(Role role) {
  switch (role) {
    case Role::system: return "system";
    case Role::user: return "user";
    case Role::assistant: return "assistant";
    case Role::tool: break;
  }
  return "tool";
}

Json wire_call(const ToolCall& call) {
  // Servers parse the arguments of earlier calls, and refuse the whole request if they are not an object.
  const std::string arguments = parse_json(call.arguments).is_object() ? call.arguments : "{}";
  Json wire{{"id", call.id}, {"type", "function"}, {"function", {{"name", call.name}, {"arguments", arguments}}}};
  if (!call.provider_data.empty()) wire["extra_content"] = parse_json(call.provider_data);
  return wire;
}

Json wire_message(const Message& message) {
  Json wire = message.provider_data.empty() ? Json::object() : parse_json(message.provider_data);
  wire["role"] = role_name(message.role);
  wire["content"] = message.text;
  if (message.role == Role::tool) wire["tool_call_id"] = message.call_id;
  for (const ToolCall& call : message.calls) wire["tool_calls"].push_back(wire_call(call));
  return wire;
}

Json wire_tool(const Tool& tool) {
  Json parameters = parse_json(tool.input_schema);
  if (!parameters.is_object()) parameters = {{"type", "object"}};
  if (!parameters.contains("properties")) parameters["properties"] = Json::object();
  return {{"type", "function"},
          {"function", {{"name", tool.name}, {"description", tool.description}, {"parameters", parameters}}}};
}

// Some local servers give calls no id, but their replies need one.
void name_calls(Message& message, std::size_t position) {
  for (std::size_t i = 0; i < message.calls.size(); ++i) {
    if (message.calls[i].id.empty()) message.calls[i].id = fmt::format("call_{}_{}", position, i);
  }
}

const char* advice_for(long status) {
  switch (status) {
    case 401:
    case 403: return "Check OPENAI_API_KEY.";
    case 404: return "Check SQLSCOUT_MODEL, and OPENAI_BASE_URL, which usually ends in /v1.";
    case 429: return "Wait and ask again, or check the account's quota.";
    default:
      return status / 100 == 3 ? "Set OPENAI_BASE_URL to the address that it redirects to."
                               : "Ask again, or try another model.";
  }
}

}  // namespace

ChatCompletions::ChatCompletions(ModelSettings settings) : settings_(std::move(settings)) {
  std::string& url = settings_.openai_base_url;
  url = trim(url);
  settings_.openai_api_key = trim(settings_.openai_api_key);
  if (settings_.name.empty() || url.empty()) {
    fail(ErrorKind::configuration,
         "No model is configured: {} is not set. Set SQLSCOUT_MODEL to a model's name, OPENAI_BASE_URL to its server "
         "(http://localhost:11434/v1 for Ollama, https://api.openai.com/v1 for OpenAI) and, if that needs a key, "
         "OPENAI_API_KEY.",
         settings_.name.empty() ? "SQLSCOUT_MODEL" : "OPENAI_BASE_URL");
  }
  if (!is_http_url(url)) {
    fail(ErrorKind::configuration,
         "OPENAI_BASE_URL must start with http:// or https://, as in http://localhost:11434/v1.");
  }
  while (url.ends_with('/')) url.pop_back();
  if (!url.ends_with("/chat/completions")) url += "/chat/completions";
}

ModelReply ChatCompletions::reply(std::span<const Message> messages, std::span<const Tool> tools,
                                  const Deadline& deadline, const ReplyListener& /*listener*/) {
  const bool has_called = std::ranges::any_of(messages, [](const Message& sent) { return !sent.calls.empty(); });
  for (int retries = 0;;) {
    ChatStream stream;
    HttpResponse response =
        http_post(request_for(messages, tools), deadline, [&](std::string_view bytes) { return stream.feed(bytes); });
    stream.end();
    if (stream.complete() && stream.error().empty()) {
      ModelReply reply = stream.reply();
      name_calls(reply.message, messages.size());
      return reply;
    }
    const bool accepted = response.status / 100 == 2;
    const std::string complaint = accepted ? stream.error() : provider_error_text(response.error_body);
    if (accepted && complaint.empty() && response.transport_error.empty()) {
      response.transport_error = "the reply ended early, or was not a chat completion";
    }
    if (!tools.empty() && !has_called && ask_for_less(response.status, to_lower(complaint))) continue;
    const auto delay = retry_delay(response, retries++);
    if (!delay) give_up(response, complaint);
    log::info(fmt::format("The model's server failed ({}); trying again in {} ms.",
                          response.transport_error.empty() ? fmt::format("HTTP {}", response.status)
                                                           : terminal_line(response.transport_error),
                          delay->count()));
    pause_for(*delay, deadline);
  }
}

// No temperature and no token limit: each is refused by some provider, under either of its names.
HttpRequest ChatCompletions::request_for(std::span<const Message> messages, std::span<const Tool> tools) const {
  Json body{{"model", settings_.name}, {"stream", true}};
  for (const Message& message : messages) body["messages"].push_back(wire_message(message));
  if (!without_tools_) {
    for (const Tool& tool : tools) body["tools"].push_back(wire_tool(tool));
    if (without_reasoning_) body["reasoning_effort"] = "none";
  }
  HttpRequest request{settings_.openai_base_url, {{"Content-Type", "application/json"}}, json_line(body)};
  if (!settings_.openai_api_key.empty()) request.headers["Authorization"] = "Bearer " + settings_.openai_api_key;
  return request;
}

// Whether the failure may be about the tools, and there is a plainer request left to try.
bool ChatCompletions::ask_for_less(long status, const std::string& complaint) {
  const bool about_account = status == 401 || status == 403 || status == 429;
  if (without_tools_ || about_account || (status != 400 && status != 422 && !complaint.contains("tool"))) return false;
  // Newer OpenAI models take tools here only with their reasoning turned off.
  if (!without_reasoning_ && complaint.contains("reasoning_effort")) {
    without_reasoning_ = true;
  } else {
    without_tools_ = true;
    log::info("The model's server refused a request with tools; going on without them.");
  }
  return true;
}

void ChatCompletions::give_up(const HttpResponse& response, const std::string& complaint) const {
  if (response.status == 0) {
    fail(ErrorKind::model, "Cannot reach the model: {}. Check OPENAI_BASE_URL, and that the server is running.",
         response.transport_error);
  }
  const std::string cause =
      without_key(complaint.empty() ? response.transport_error : complaint, settings_.openai_api_key);
  const std::string status = response.status / 100 == 2 ? "" : fmt::format(" with HTTP {}", response.status);
  fail(ErrorKind::model, "The model failed{}: {}\n{}", status, cause, advice_for(response.status));
}

std::unique_ptr<Model> open_model(const ModelSettings& settings, const std::string& name) {
  ModelSettings chosen = settings;
  chosen.name = name;
  return std::make_unique<ChatCompletions>(std::move(chosen));
}

}  // namespace sqlscout::host
