// From bytes to JSON messages, within the limits. No I/O, and any bytes at all are safe to pass.
#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/outline.hpp"
#include "server/protocol.hpp"

namespace sqlscout::server {

struct Message {
  struct Unreadable {
    ProtocolError error;
    std::string id;  // JSON text; empty if it could not be found either.
  };

  nlohmann::json body;
  std::size_t bytes = 0;
  std::optional<Unreadable> unreadable;  // Set instead of the body.
};

Message read_message(std::string_view text);

// A request id or progress token as JSON text. Empty unless it is a string or an integer.
std::string id_text(const nlohmann::json& id);

// A member, unless it is absent or null, or `object` is not an object.
const nlohmann::json* find_member(const nlohmann::json* object, std::string_view key);
// A member that is a string; otherwise empty.
std::string_view string_member(const nlohmann::json* object, std::string_view key);

// Splits a stream into one message a line. Blank lines are dropped, and a line over the limit is not kept.
class LineReader {
 public:
  std::vector<Message> feed(std::string_view bytes);
  // At the end of the stream, for a last line that has no line break.
  std::vector<Message> finish() { return feed("\n"); }

 private:
  Outline outline_;
  std::string unfinished_;
};

}  // namespace sqlscout::server
