// Server-sent events, from bytes that arrive in pieces of any size.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sqlscout::host {

class EventStream {
 public:
  // The data of each event that `bytes` completes. Comments, such as keep-alive pings, and event names are dropped.
  std::vector<std::string> feed(std::string_view bytes);

 private:
  void end_line(std::vector<std::string>& events);

  std::string line_;
  std::string data_;
  bool after_return_ = false;
};

}  // namespace sqlscout::host
