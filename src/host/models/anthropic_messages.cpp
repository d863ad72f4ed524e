#include "host/models/anthropic_messages.hpp"

#include <map>

#include "support/text.hpp"

namespace sqlscout::host {
namespace {

Json tool_use_block(const ToolCall& call) {
  return {{"type", "tool_use"}, {"id", call.id}, {"name", call.name}, {"input", parse_json(sendable_arguments(call))}};
}

class AnthropicStream : public ReplyStream {
 public:
  using ReplyStream::ReplyStream;

 private:
  struct Block {
    Json start;
    std::string text;  // Its words, thoughts or arguments.
    std::string signature;
  };

  void take_event(const Json& event) override {
    const std::string type = text_member(event, "type");
    const std::size_t index = count_in(event, "index");
    if (type == "message_start") {
      take_usage(member(member(event, "message"), "usage"));
    } else if (type == "content_block_start") {
      start_block(index, member(event, "content_block"));
    } else if (type == "content_block_delta" && blocks_.contains(index)) {
      extend(blocks_[index], member(event, "delta"));
    } else if (type == "content_block_delta") {
      done_ = true;  // Its start was lost.
    } else if (type == "message_delta") {
      take_usage(member(event, "usage"));
      take_stop_reason(text_member(member(event, "delta"), "stop_reason"));
    } else if (type == "message_stop") {
      complete_ = done_ = true;
    }
  }

  void take_whole(const Json& body) override {
    for (const Json& block : list_member(body, "content")) start_block(blocks_.size(), block);
    take_usage(member(body, "usage"));
    take_stop_reason(text_member(body, "stop_reason"));
  }

  void start_block(std::size_t index, const Json& start) { extend(blocks_[index] = {start}, start); }

  void extend(Block& block, const Json& delta) {
    const std::string text = text_member(delta, "text");
    const std::string thinking = text_member(delta, "thinking");
    tell_text(text);
    tell_reasoning(thinking);
    block.text += text + thinking + text_member(delta, "partial_json");
    block.signature += text_member(delta, "signature");
  }

  // Later counts replace earlier ones.
  void take_usage(const Json& usage) {
    reply_.usage.input_tokens = 0;
    for (auto& [key, count] : input_counts_) {
      if (member(usage, key).is_number()) count = count_in(usage, key);
      reply_.usage.input_tokens += count;
    }
    if (usage.contains("output_tokens")) reply_.usage.output_tokens = count_in(usage, "output_tokens");
  }

  void take_stop_reason(const std::string& reason) {
    if (!reason.empty()) complete_ = true;
    if (reason == "max_tokens" || reason == "pause_turn") reply_.cut_short = true;
    if (reason == "refusal") complaint_ = {.text = "it declined to answer"};
    if (reason == "model_context_window_exceeded")
      complaint_ = {.text = "its reply filled the context", .context_too_long = true};
  }

  void finish() override {
    Message& message = reply_.message;
    bool replayable = true;
    for (const auto& [index, block] : blocks_) {
      const std::string type = text_member(block.start, "type");
      if (type == "text") {
        message.text += block.text;
        if (!trim(block.text).empty()) keepsake_.push_back({{"type", type}, {"text", block.text}});
      } else if (type == "tool_use") {
        const Json& input = member(block.start, "input");
        const ToolCall& call = message.calls.emplace_back(
            ToolCall{text_member(block.start, "id"), text_member(block.start, "name"),
                     block.text.empty() && input.is_object() ? json_line(input) : block.text});
        keepsake_.push_back(tool_use_block(call));
        if (call.id.empty() || call.name.empty()) replayable = false;
      } else if (type == "thinking") {
        keepsake_.push_back({{"type", type}, {"thinking", block.text}, {"signature", block.signature}});
      } else if (type == "redacted_thinking") {
        keepsake_.push_back(block.start);
      }
    }
    // A message may not be thoughts alone.
    if (!replayable || (trim(message.text).empty() && message.calls.empty())) keepsake_ = nullptr;
  }

  std::map<std::size_t, Block> blocks_;
  std::map<std::string, std::size_t> input_counts_{
      {"input_tokens", 0}, {"cache_creation_input_tokens", 0}, {"cache_read_input_tokens", 0}};
};

// Blank text is refused, so a message may come to no blocks.
Json content_blocks(const Message& message) {
  Json blocks = Json::array();
  if (message.role == Role::tool) {
    blocks.push_back({{"type", "tool_result"},
                      {"tool_use_id", message.call_id},
                      {"content", message.text},
                      {"is_error", message.is_error}});
  } else if (message.role != Role::system && !trim(message.text).empty()) {
    blocks.push_back({{"type", "text"}, {"text", message.text}});
  }
  for (const ToolCall& call : message.calls) blocks.push_back(tool_use_block(call));
  return blocks;
}

}  // namespace

// No temperature: newer models refuse it.
Json AnthropicMessages::body_for(const Prompting& prompting) const {
  Json body{{"max_tokens", prompting.uses(Workaround::short_replies) ? 4096 : 16'000}, {"messages", Json::array()}};
  if (const std::string system = system_text(prompting.messages); !system.empty()) body["system"] = system;
  Json& turns = body["messages"];
  for (const Message& message : prompting.messages) {
    Json blocks = verbatim(message, prompting);
    if (!blocks.is_array()) blocks = content_blocks(message);
    // All the results of a turn's calls must come in one user message.
    const char* const role = message.role == Role::assistant ? "assistant" : "user";
    for (Json& block : blocks) {
      if (turns.empty() || turns.back()["role"] != role) turns.push_back({{"role", role}});
      turns.back()["content"].push_back(std::move(block));
    }
  }
  // Each step of the loop sends all the earlier ones again, which the provider caches only when asked.
  if (!prompting.tools.empty() && !turns.empty() && turns.back()["role"] == "user") {
    turns.back()["content"].back()["cache_control"]["type"] = "ephemeral";
  }
  for (const Tool& tool : prompting.tools) {
    body["tools"].push_back(
        {{"name", tool.name}, {"description", tool.description}, {"input_schema", sendable_schema(tool)}});
  }
  if (!prompting.uses(Workaround::no_reasoning)) body["thinking"]["type"] = "adaptive";
  return body;
}

std::unique_ptr<ReplyStream> AnthropicMessages::open_stream(const Prompting& /*prompting*/,
                                                            const ReplyListener& listener) const {
  return std::make_unique<AnthropicStream>(listener);
}

std::vector<Workaround> AnthropicMessages::workarounds_for(const Complaint& complaint,
                                                           const Prompting& /*prompting*/) const {
  using enum Workaround;
  const auto says = [&](const char* words) { return complaint.text.contains(words); };
  // A signature may be bound to all that came before it, which compaction changes.
  if (says("signature") || says("cannot be modified")) return {no_replay};
  // Models before 4.6 think only to a budget, which is the user's to give.
  if (says("thinking") || says("adaptive")) return {no_reasoning};
  if (says("max_tokens")) return {short_replies};
  return {};
}

}  // namespace sqlscout::host
