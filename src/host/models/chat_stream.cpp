#include "host/models/chat_stream.hpp"

#include "support/error.hpp"
#include "support/provider_errors.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

// Some servers leave a model's thoughts in its text, at times without the opening tag. SQL in them is only a draft.
std::string_view without_thoughts(std::string_view text) {
  constexpr std::string_view closing = "</think>";
  if (const auto end = text.find(closing); end != std::string_view::npos) return text.substr(end + closing.size());
  return trim(text).starts_with("<think>") ? std::string_view() : text;
}

}  // namespace

bool ChatStream::feed(std::string_view bytes) {
  bytes_ += bytes.size();
  if (bytes_ > max_bytes)
    fail(ErrorKind::model, "The model sent over {} MiB in one reply. Ask again, or try another model.",
         max_bytes >> 20U);
  if (!streamed_) whole_body_ += bytes;
  for (const std::string& data : events_.feed(bytes)) take_event(data);
  return !done_ && error_.empty();
}

void ChatStream::end() {
  // Some servers leave out the last blank line, and some ignore "stream".
  for (const std::string& data : events_.feed("\n\n")) take_event(data);
  if (!streamed_) take_chunk(parse_json(whole_body_));
}

void ChatStream::take_event(const std::string& data) {
  streamed_ = true;
  if (done_ || !error_.empty()) return;
  if (data == "[DONE]") {
    complete_ = done_ = true;
  } else if (const Json chunk = parse_json(data); chunk.is_object()) {
    take_chunk(chunk);
  } else if (!complete_) {
    done_ = true;  // Skipping it could drop a word from the middle of a query, so the stream counts as broken.
  }
}

void ChatStream::take_chunk(const Json& chunk) {
  if (!member(chunk, "error").is_null()) error_ = provider_error_text(json_line(chunk));
  const Json& choices = list_member(chunk, "choices");
  if (choices.empty()) return;
  const Json& choice = choices.front();
  const Json& delta = member(choice, streamed_ ? "delta" : "message");
  reply_.message.text += text_member(delta, "content") + text_member(delta, "refusal");
  // DeepSeek wants its thoughts back with later requests, even when they are empty. Ollama's "reasoning" is dropped.
  if (member(delta, "reasoning_content").is_string()) {
    if (!thoughts_) thoughts_.emplace();
    *thoughts_ += text_member(delta, "reasoning_content");
  }
  for (const Json& call : list_member(delta, "tool_calls")) take_call(call);

  const std::string reason = text_member(choice, "finish_reason");
  if (!reason.empty()) complete_ = true;
  if (reason == "length") reply_.cut_short = true;
  if (reason == "content_filter") error_ = "its content filter stopped the reply";
}

void ChatStream::take_call(const Json& delta) {
  ToolCall& call = call_for(delta);
  const Json& function = member(delta, "function");
  if (call.id.empty()) call.id = text_member(delta, "id");
  if (call.name.empty()) call.name = text_member(function, "name");
  const Json& arguments = member(function, "arguments");
  call.arguments += arguments.is_object() ? json_line(arguments) : text_member(function, "arguments");
  // Gemini's thought signature, which may come in a delta of its own.
  if (const Json& extra = member(delta, "extra_content"); extra.is_object()) call.provider_data = json_line(extra);
}

// Gemini gives no index, or the same one for every call, so a new id starts a new call too.
ToolCall& ChatStream::call_for(const Json& delta) {
  std::vector<ToolCall>& calls = reply_.message.calls;
  const Json& index = member(delta, "index");
  if (index.is_number_integer()) last_index_ = index.get<std::int64_t>();
  const std::string id = text_member(delta, "id");
  const auto known = call_at_index_.find(last_index_);
  if (known != call_at_index_.end()) {
    ToolCall& call = calls[known->second];
    if (id.empty() || call.id.empty() || id == call.id) return call;
  }
  call_at_index_[last_index_] = calls.size();
  return calls.emplace_back();
}

ModelReply ChatStream::reply() const {
  ModelReply reply = reply_;
  reply.message.role = Role::assistant;
  reply.message.text = trim(without_thoughts(reply_.message.text));
  if (thoughts_) reply.message.provider_data = json_line({{"reasoning_content", *thoughts_}});
  std::erase_if(reply.message.calls, [](const ToolCall& call) { return call.name.empty(); });
  return reply;
}

}  // namespace sqlscout::host
