// Reads a streamed chat completion. Providers differ in small ways, noted where each is handled.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "host/models/reply_stream.hpp"

namespace sqlscout::host {

class ChatStream : public ReplyStream {
 public:
  ChatStream(const ReplyListener& listener, std::span<const Message> sent, std::span<const Tool> tools)
      : ReplyStream(listener), sent_(sent), tools_(tools) {}

 private:
  // Where the content has got to, as local models mark it with tags.
  enum class Part : std::uint8_t { start, thoughts, words, calls };

  void take_event(const Json& event) override;
  void take_whole(const Json& body) override;
  void finish() override;

  void take_chunk(const Json& chunk, const std::string& part_name);
  void take_call(const Json& delta, bool whole);
  ToolCall& call_for(const Json& delta);
  void tell_content(bool at_end);

  std::span<const Message> sent_;
  std::span<const Tool> tools_;
  std::string content_;
  std::size_t told_ = 0;  // How much of the content the listener has had.
  Part part_ = Part::start;
  std::optional<std::string> reasoning_content_;
  std::map<std::int64_t, std::size_t> call_at_index_;
  std::int64_t last_index_ = 0;
};

}  // namespace sqlscout::host
