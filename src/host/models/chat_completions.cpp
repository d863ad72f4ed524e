#include "host/models/chat_completions.hpp"

#include <algorithm>

#include "host/models/chat_stream.hpp"
#include "host/models/written_calls.hpp"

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

Json chat_call(const ToolCall& call, bool own, const Prompting& prompting) {
  Json wire{{"id", call.id},
            {"type", "function"},
            {"function", {{"name", call.name}, {"arguments", sendable_arguments(call)}}}};
  if (own && !call.provider_data.empty()) {
    wire["extra_content"] = parse_json(call.provider_data);
  } else if (!own && prompting.uses(Workaround::placeholder_signatures)) {
    wire["extra_content"]["google"]["thought_signature"] = "skip_thought_signature_validator";
  }
  return wire;
}

Json chat_message(const Message& message, const Json& keepsake, bool as_text, const Prompting& prompting) {
  if (as_text && message.role == Role::tool) return {{"role", "user"}, {"content", written_result(message)}};
  Json wire{{"role", role_name(message.role)}, {"content", as_text ? with_written_calls(message) : message.text}};
  if (message.role == Role::tool) wire["tool_call_id"] = message.call_id;
  if (message.role != Role::assistant) return wire;
  // DeepSeek wants its thoughts back, even when they are empty, and something in their place on messages of others.
  if (keepsake.contains("reasoning_content") || prompting.uses(Workaround::padded_reasoning)) {
    wire["reasoning_content"] = text_member(keepsake, "reasoning_content");
  }
  if (as_text) return wire;
  for (const ToolCall& call : message.calls)
    wire["tool_calls"].push_back(chat_call(call, !keepsake.is_null(), prompting));
  return wire;
}

// The templates of several local models refuse two user messages in a row.
void add_chat_message(Json& messages, Json message) {
  if (!messages.empty() && message["role"] == "user" && messages.back()["role"] == "user") {
    messages.back()["content"].get_ref<std::string&>() += "\n\n" + text_member(message, "content");
  } else {
    messages.push_back(std::move(message));
  }
}

}  // namespace

// No temperature and no token limit: each is refused by some provider, under either of its names.
Json ChatCompletions::body_for(const Prompting& prompting) const {
  Json body{{"messages", Json::array()}};
  const bool without_tools = prompting.uses(Workaround::no_tools);
  // A server that took a call for text may know nothing of tools, so the call and its results go back as text.
  bool as_text = without_tools;
  for (const Message& message : prompting.messages) {
    const Json keepsake = keepsake_of(message);
    if (message.role == Role::assistant) as_text = without_tools || keepsake.contains("written_calls");
    add_chat_message(body["messages"], chat_message(message, keepsake, as_text, prompting));
  }
  if (!prompting.uses(Workaround::no_usage)) body["stream_options"]["include_usage"] = true;
  if (without_tools) return body;
  for (const Tool& tool : prompting.tools) {
    body["tools"].push_back(
        {{"type", "function"},
         {"function",
          {{"name", tool.name}, {"description", tool.description}, {"parameters", sendable_schema(tool)}}}});
    if (prompting.uses(Workaround::no_reasoning)) body["reasoning_effort"] = "none";
  }
  return body;
}

std::unique_ptr<ReplyStream> ChatCompletions::open_stream(const Prompting& prompting,
                                                          const ReplyListener& listener) const {
  return std::make_unique<ChatStream>(listener, prompting.messages, prompting.tools);
}

std::vector<Workaround> ChatCompletions::workarounds_for(const Complaint& complaint, const Prompting& prompting) const {
  using enum Workaround;
  const auto says = [&](const char* words) { return complaint.text.contains(words); };
  if (says("stream_options") || says("include_usage")) return {no_usage};
  if (says("reasoning_content")) return {padded_reasoning};
  if (says("thought_signature") || says("thought signature")) return {placeholder_signatures};
  const bool has_tools = !prompting.tools.empty();
  // Newer OpenAI models take tools here only with their reasoning turned off, and the newest not even then.
  if (has_tools && says("reasoning_effort")) return {no_reasoning, no_tools};
  if (has_tools && says("tool") && (says("support") || says("jinja") || says("requires"))) return {no_tools};

  // Some servers do not say what they object to. One that has answered a call before does not object to tools.
  const bool has_called =
      std::ranges::any_of(prompting.messages, [](const Message& sent) { return !sent.calls.empty(); });
  if ((complaint.status != 400 && complaint.status != 422) || has_called) return {};
  if (!has_tools) return {no_usage};
  return says("tool") ? std::vector{no_tools} : std::vector{no_usage, no_tools};
}

}  // namespace sqlscout::host
