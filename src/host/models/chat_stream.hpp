// Puts a streamed chat completion together. Providers differ in small ways, noted where each is handled.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "host/json.hpp"
#include "host/messages.hpp"
#include "host/models/event_stream.hpp"

namespace sqlscout::host {

class ChatStream {
 public:
  static constexpr std::size_t max_bytes = 64U << 20U;

  // False when no more is wanted. Fails past max_bytes.
  bool feed(std::string_view bytes);
  // Call once, when the body has ended.
  void end();

  // Whether the model said that it had finished, so that nothing is missing.
  [[nodiscard]] bool complete() const { return complete_; }
  // What the provider reported in place of a reply, if anything.
  [[nodiscard]] const std::string& error() const { return error_; }
  [[nodiscard]] ModelReply reply() const;

 private:
  void take_event(const std::string& data);
  void take_chunk(const Json& chunk);
  void take_call(const Json& delta);
  ToolCall& call_for(const Json& delta);

  EventStream events_;
  std::size_t bytes_ = 0;
  bool streamed_ = false;
  std::string whole_body_;  // Kept until an event shows that the body is a stream.
  ModelReply reply_;
  std::optional<std::string> thoughts_;
  std::map<std::int64_t, std::size_t> call_at_index_;
  std::int64_t last_index_ = 0;
  bool complete_ = false;
  bool done_ = false;
  std::string error_;
};

}  // namespace sqlscout::host
