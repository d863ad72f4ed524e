#include "host/models/reply_stream.hpp"

#include "support/provider_errors.hpp"

namespace sqlscout::host {
namespace {

// An error in mid-stream comes after "200 OK", so only its code says whether to try again.
long status_behind(const Json& error) {
  if (const Json& code = member(error, "code"); code.is_number_integer() && code >= 400 && code < 600) {
    return code.get<long>();
  }
  const std::string kind = text_member(error, "type") + ' ' + text_member(error, "code");
  if (kind.contains("rate_limit")) return 429;
  return kind.contains("overloaded") || kind.contains("server_error") || kind.contains("api_error") ? 500 : 0;
}

}  // namespace

bool ReplyStream::feed(std::string_view bytes) {
  bytes_ += bytes.size();
  if (bytes_ > max_bytes) {
    fail(ErrorKind::model, "The model sent over {} MiB in one reply. Ask again, or try another model.",
         max_bytes >> 20U);
  }
  if (!streamed_) whole_body_ += bytes;
  for (const std::string& data : events_.feed(bytes)) take_data(data);
  return !done_ && complaint_.text.empty();
}

void ReplyStream::end() {
  // Some servers leave out the last blank line.
  for (const std::string& data : events_.feed("\n\n")) take_data(data);
  if (!streamed_) {
    const Json body = parse_json(whole_body_);
    const Json& error = member(body, "error");
    error.is_null() ? take_whole(body) : complain(error);
  }
  if (complete()) finish();
}

void ReplyStream::take_data(const std::string& data) {
  streamed_ = true;
  if (done_ || !complaint_.text.empty()) return;
  const Json event = parse_json(data);
  if (const Json& error = member(event, "error"); !error.is_null()) {
    complain(error);
  } else if (event.is_object() || data == "[DONE]") {
    take_event(event);
  } else if (!complete_) {
    done_ = true;  // Skipping it could drop a word from the middle of a query, so the stream counts as broken.
  }
}

void ReplyStream::tell_text(std::string_view text) {
  if (text.empty()) return;
  was_heard_ = true;
  if (listener_.text) listener_.text(text);
}

void ReplyStream::tell_reasoning(std::string_view text) {
  if (text.empty()) return;
  was_heard_ = true;
  reasoning_ += text;
  if (listener_.reasoning) listener_.reasoning(text);
}

void ReplyStream::complain(const Json& error) {
  complaint_ = {status_behind(error), provider_error_text(json_line({{"error", error}}))};
}

std::size_t ReplyStream::count_in(const Json& usage, const std::string& key) {
  constexpr std::size_t most_believed = 1'000'000'000;
  const Json& count = member(usage, key);
  return count.is_number_unsigned() && count <= most_believed ? count.get<std::size_t>() : 0;
}

}  // namespace sqlscout::host
