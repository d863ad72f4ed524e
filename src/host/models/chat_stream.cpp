#include "host/models/chat_stream.hpp"

#include <algorithm>

#include "host/models/written_calls.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

constexpr std::string_view thoughts_opening = "<think>";
constexpr std::string_view thoughts_closing = "</think>";

// Some servers leave a model's thoughts in its text, at times without the opening tag. SQL in them is only a draft.
std::string_view without_thoughts(std::string_view text) {
  if (const auto end = text.find(thoughts_closing); end != std::string_view::npos)
    return text.substr(end + thoughts_closing.size());
  return trim(text).starts_with(thoughts_opening) ? std::string_view() : text;
}

// The text up to the tag, or up to an ending that may turn out to be its start.
std::string_view before_tag(std::string_view text, std::string_view tag, bool at_end) {
  if (const auto found = text.find(tag); found != std::string_view::npos || at_end) return text.substr(0, found);
  const auto last = text.rfind('<');
  return last != std::string_view::npos && tag.starts_with(text.substr(last)) ? text.substr(0, last) : text;
}

}  // namespace

void ChatStream::take_event(const Json& event) {
  if (event.is_null()) complete_ = done_ = true;
  take_chunk(event, "delta");
}

void ChatStream::take_whole(const Json& body) { take_chunk(body, "message"); }

void ChatStream::take_chunk(const Json& chunk, const std::string& part_name) {
  if (const Json& usage = member(chunk, "usage"); usage.is_object()) {
    const std::size_t input = count_in(usage, "prompt_tokens");
    // Gemini counts thoughts only in the total.
    const std::size_t total = std::max(count_in(usage, "total_tokens"), input + count_in(usage, "completion_tokens"));
    reply_.usage = {input, total - input};
  }
  const Json& choices = list_member(chunk, "choices");
  if (choices.empty()) return;
  const Json& choice = choices.front();
  const Json& delta = member(choice, part_name);
  if (member(delta, "reasoning_content").is_string()) {
    if (!reasoning_content_) reasoning_content_.emplace();
    *reasoning_content_ += text_member(delta, "reasoning_content");
  }
  // Ollama's name for it. Some servers send both.
  const std::string thoughts = text_member(delta, "reasoning_content");
  tell_reasoning(thoughts.empty() ? text_member(delta, "reasoning") : thoughts);
  content_ += text_member(delta, "content") + text_member(delta, "refusal");
  tell_content(false);
  for (const Json& call : list_member(delta, "tool_calls")) take_call(call, part_name == "message");

  const std::string reason = text_member(choice, "finish_reason");
  if (!reason.empty()) complete_ = true;
  if (reason == "length") reply_.cut_short = true;
  if (reason == "content_filter") complaint_ = {.text = "its content filter stopped the reply"};
  if (reason == "error" || reason == "insufficient_system_resource")
    complaint_ = {500, "its server gave up in mid-reply"};
}

void ChatStream::take_call(const Json& delta, bool whole) {
  ToolCall& call = whole ? reply_.message.calls.emplace_back() : call_for(delta);
  const Json& function = member(delta, "function");
  if (call.id.empty()) call.id = text_member(delta, "id");
  if (call.name.empty()) call.name = text_member(function, "name");
  const Json& arguments = member(function, "arguments");
  call.arguments += arguments.is_object() ? json_line(arguments) : text_member(function, "arguments");
  // Gemini's thought signature, which may come in a delta of its own.
  if (const Json& extra = member(delta, "extra_content"); extra.is_object()) call.provider_data = json_line(extra);
}

// Gemini gives no index, or the same one for every call, so a new id starts a new call too. So, where there are no ids,
// does a name with arguments after arguments that are whole.
ToolCall& ChatStream::call_for(const Json& delta) {
  std::vector<ToolCall>& calls = reply_.message.calls;
  const Json& index = member(delta, "index");
  if (index.is_number_integer()) last_index_ = index.get<std::int64_t>();
  const std::string id = text_member(delta, "id");
  const auto known = call_at_index_.find(last_index_);
  if (known != call_at_index_.end()) {
    ToolCall& call = calls[known->second];
    const Json& function = member(delta, "function");
    const Json& arguments = member(function, "arguments");
    const bool starts_afresh = !text_member(function, "name").empty() && call.arguments.ends_with('}') &&
                               (arguments.is_object() || text_member(function, "arguments").starts_with('{')) &&
                               Json::accept(call.arguments);
    if (!starts_afresh && (id.empty() || call.id.empty() || id == call.id)) return call;
  }
  call_at_index_[last_index_] = calls.size();
  return calls.emplace_back();
}

void ChatStream::tell_content(bool at_end) {
  const auto untold = [&] { return std::string_view(content_).substr(told_); };
  if (part_ == Part::start) {
    while (told_ < content_.size() && is_ascii_space(content_[told_])) ++told_;
    if (untold().starts_with(thoughts_opening)) {
      told_ += thoughts_opening.size();
      part_ = Part::thoughts;
    } else if (at_end || !thoughts_opening.starts_with(untold())) {
      part_ = Part::words;
    }
  }
  if (part_ == Part::thoughts) {
    const std::string_view thoughts = before_tag(untold(), thoughts_closing, at_end);
    tell_reasoning(thoughts);
    told_ += thoughts.size();
    if (!untold().starts_with(thoughts_closing)) return;
    told_ += thoughts_closing.size();
    part_ = Part::words;
  }
  if (part_ == Part::words) {
    const std::string_view words = before_tag(untold(), written_call_opening, at_end);
    tell_text(words);
    told_ += words.size();
    if (untold().starts_with(written_call_opening)) part_ = Part::calls;
  }
}

void ChatStream::finish() {
  tell_content(true);
  keepsake_ = Json::object();
  if (reasoning_content_) keepsake_["reasoning_content"] = *reasoning_content_;
  Message& message = reply_.message;
  const bool may_be_quoting =
      !trim(content_).starts_with(thoughts_opening) &&
      std::ranges::any_of(sent_, [](const Message& sent) { return sent.text.contains(thoughts_closing); });
  message.text = may_be_quoting ? std::string_view(content_) : without_thoughts(content_);
  if (tools_.empty() || !message.calls.empty()) return;
  take_written_calls(message, sent_, tools_);
  if (!message.calls.empty()) keepsake_["written_calls"] = true;
}

}  // namespace sqlscout::host
