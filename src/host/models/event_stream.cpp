#include "host/models/event_stream.hpp"

#include <utility>

#include "support/text.hpp"

namespace sqlscout::host {

std::vector<std::string> EventStream::feed(std::string_view bytes) {
  std::vector<std::string> events;
  for (const char byte : bytes) {
    const bool completes_crlf = std::exchange(after_return_, byte == '\r') && byte == '\n';
    if (completes_crlf) continue;
    if (byte == '\r' || byte == '\n') {
      end_line(events);
    } else {
      line_ += byte;
    }
  }
  return events;
}

void EventStream::end_line(std::vector<std::string>& events) {
  constexpr std::string_view field = "data:";
  if (line_.empty() && !data_.empty()) {
    events.push_back(std::exchange(data_, {}));
  } else if (line_.starts_with(field)) {
    if (!data_.empty()) data_ += '\n';
    data_ += trim(std::string_view(line_).substr(field.size()));
  }
  line_.clear();
}

}  // namespace sqlscout::host
