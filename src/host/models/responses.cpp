#include "host/models/responses.hpp"

namespace sqlscout::host {
namespace {

class ResponsesStream : public ReplyStream {
 public:
  using ReplyStream::ReplyStream;

 private:
  void take_event(const Json& event) override {
    const std::string type = text_member(event, "type");
    if (type == "response.output_text.delta" || type == "response.refusal.delta") {
      const std::string text = text_member(event, "delta");
      streamed_text_ += text;
      tell_text(text);
    } else if (type == "response.reasoning_summary_text.delta" || type == "response.reasoning_text.delta") {
      tell_reasoning(text_member(event, "delta"));
    } else if (type == "response.reasoning_summary_part.added" && !reasoning().empty()) {
      tell_reasoning("\n");
    } else if (type == "response.output_item.done") {
      take_item(member(event, "item"));
    } else if (type == "response.completed" || type == "response.incomplete" || type == "response.failed") {
      take_outcome(member(event, "response"), type.substr(type.find('.') + 1));
    } else if (type == "error") {
      complain(event);
    }
  }

  void take_whole(const Json& body) override { take_outcome(body, text_member(body, "status")); }

  void take_outcome(const Json& response, const std::string& status) {
    done_ = true;
    if (status == "failed") {
      const Json& error = member(response, "error");
      complain(error.is_null() ? Json("it gave no reason") : error);
    } else if (text_member(member(response, "incomplete_details"), "reason") == "content_filter") {
      complaint_ = {.text = "its content filter stopped the reply"};
    }
    complete_ = status == "completed" || status == "incomplete";
    reply_.cut_short = status == "incomplete";
    const Json& usage = member(response, "usage");
    reply_.usage = {count_in(usage, "input_tokens"), count_in(usage, "output_tokens")};
    if (!keepsake_.empty()) return;
    for (const Json& item : list_member(response, "output")) take_item(item);
  }

  void take_item(const Json& item) {
    const std::string type = text_member(item, "type");
    Json& kept = keepsake_.emplace_back(item);
    std::string& text = reply_.message.text;
    if (type == "function_call") {
      const ToolCall& call = reply_.message.calls.emplace_back(
          ToolCall{text_member(item, "call_id"), text_member(item, "name"), text_member(item, "arguments")});
      kept["arguments"] = sendable_arguments(call);
      if (call.id.empty() || call.name.empty()) replayable_ = false;
    } else if (type == "message") {
      if (!text.empty()) text += "\n\n";
      for (const Json& part : list_member(item, "content"))
        text += text_member(part, "text") + text_member(part, "refusal");
    } else if (type != "reasoning" || text_member(item, "encrypted_content").empty()) {
      replayable_ = false;  // Nothing is stored, so the provider could not look it up.
    }
  }

  void finish() override {
    if (streamed_text_.empty()) tell_text(reply_.message.text);
    if (reply_.message.text.empty() && !streamed_text_.empty()) {
      reply_.message.text = streamed_text_;
      replayable_ = false;
    }
    // Reasoning is refused without the item that it led to.
    if (!replayable_ || keepsake_.empty() || text_member(keepsake_.back(), "type") == "reasoning") keepsake_ = nullptr;
  }

  std::string streamed_text_;
  bool replayable_ = true;
};

void add_input_items(Json& input, const Message& message) {
  if (message.role == Role::tool) {
    input.push_back({{"type", "function_call_output"}, {"call_id", message.call_id}, {"output", message.text}});
  } else if (message.role != Role::system && !message.text.empty()) {
    input.push_back({{"role", message.role == Role::user ? "user" : "assistant"}, {"content", message.text}});
  }
  for (const ToolCall& call : message.calls) {
    input.push_back({{"type", "function_call"},
                     {"call_id", call.id},
                     {"name", call.name},
                     {"arguments", sendable_arguments(call)}});
  }
}

}  // namespace

Json Responses::body_for(const Prompting& prompting) const {
  Json body{{"store", false}, {"input", Json::array()}};
  if (const std::string system = system_text(prompting.messages); !system.empty()) body["instructions"] = system;
  Json& input = body["input"];
  for (const Message& message : prompting.messages) {
    if (const Json items = verbatim(message, prompting); items.is_array()) {
      input.insert(input.end(), items.begin(), items.end());
    } else {
      add_input_items(input, message);
    }
  }
  // Strict schemas would make every optional argument required.
  for (const Tool& tool : prompting.tools) {
    body["tools"].push_back({{"type", "function"},
                             {"name", tool.name},
                             {"description", tool.description},
                             {"parameters", sendable_schema(tool)},
                             {"strict", false}});
  }
  if (!prompting.uses(Workaround::no_reasoning)) body["reasoning"]["summary"] = "auto";
  if (!prompting.uses(Workaround::no_encrypted_reasoning)) body["include"].push_back("reasoning.encrypted_content");
  return body;
}

std::unique_ptr<ReplyStream> Responses::open_stream(const Prompting& /*prompting*/,
                                                    const ReplyListener& listener) const {
  return std::make_unique<ResponsesStream>(listener);
}

std::vector<Workaround> Responses::workarounds_for(const Complaint& complaint, const Prompting& /*prompting*/) const {
  using enum Workaround;
  const auto says = [&](const char* words) { return complaint.text.contains(words); };
  if (says("encrypted") && says("support")) return {no_encrypted_reasoning};
  if (says("encrypted") || says("item")) return {no_replay};
  // Some models do not reason, and only verified organisations may read the summaries of those that do.
  if (says("reasoning")) return {no_reasoning};
  return {};
}

}  // namespace sqlscout::host
