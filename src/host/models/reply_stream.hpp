// Puts a streamed reply together. Each API's subclass reads its own events.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "host/json.hpp"
#include "host/models/event_stream.hpp"
#include "host/models/model.hpp"

namespace sqlscout::host {

// What a server said in place of a reply.
struct Complaint {
  long status = 0;  // The HTTP status that it came with, or stands for.
  std::string text;
  bool context_too_long = false;
};

class ReplyStream {
 public:
  static constexpr std::size_t max_bytes = 64U << 20U;

  explicit ReplyStream(const ReplyListener& listener) : listener_(listener) {}
  virtual ~ReplyStream() = default;

  // False when no more is wanted. Fails past max_bytes.
  bool feed(std::string_view bytes);
  // Call once, when the body has ended.
  void end();

  // Whether the model said that it had finished, so that nothing is missing.
  [[nodiscard]] bool complete() const { return complete_ && complaint_.text.empty(); }
  [[nodiscard]] const Complaint& complaint() const { return complaint_; }
  // Counts that the server did not send are zero.
  [[nodiscard]] const ModelReply& reply() const { return reply_; }
  // What the provider wants back with this reply in later requests.
  [[nodiscard]] const Json& keepsake() const { return keepsake_; }
  [[nodiscard]] const std::string& reasoning() const { return reasoning_; }
  [[nodiscard]] bool was_heard() const { return was_heard_; }

 protected:
  // Null stands for "[DONE]".
  virtual void take_event(const Json& event) = 0;
  // From a server that ignored "stream".
  virtual void take_whole(const Json& body) = 0;
  virtual void finish() {}

  void tell_text(std::string_view text);
  void tell_reasoning(std::string_view text);
  void complain(const Json& error);
  // Zero unless the member is a believable count.
  static std::size_t count_in(const Json& usage, const std::string& key);

  ModelReply reply_{.message = {.role = Role::assistant}};
  Json keepsake_ = Json::array();
  Complaint complaint_;
  bool complete_ = false;
  bool done_ = false;  // Nothing of use can follow.

 private:
  void take_data(const std::string& data);

  const ReplyListener& listener_;
  EventStream events_;
  std::size_t bytes_ = 0;
  bool streamed_ = false;
  std::string whole_body_;  // Kept until an event shows that the body is a stream.
  std::string reasoning_;
  bool was_heard_ = false;
};

}  // namespace sqlscout::host
