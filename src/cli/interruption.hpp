// While one exists, Ctrl-C, SIGTERM and SIGHUP ask for a stop, so that work can end in good order. A second Ctrl-C
// ends the program at once. Have only one at a time.
#pragma once

#include <stop_token>
#include <thread>

namespace sqlscout::cli {

class Interruption {
 public:
  Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  [[nodiscard]] std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::jthread watcher_;
};

}  // namespace sqlscout::cli
