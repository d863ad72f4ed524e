// While one exists, Ctrl-C, SIGTERM and SIGHUP ask for a stop, so that work can end in good order. The same signal
// again ends the program at once. Have only one at a time.
#pragma once

#include <array>
#include <cstdint>
#include <stop_token>
#include <thread>

namespace sqlscout::cli {

class Interruption {
 public:
  // With `stays`, Ctrl-C only ever stops the work at hand.
  enum class CtrlC : std::uint8_t { ends, stays };

  explicit Interruption(CtrlC ctrl_c = CtrlC::ends);
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  [[nodiscard]] std::stop_token token() const { return source_.get_token(); }
  // Whether a signal came after which the program should not go on.
  [[nodiscard]] bool ends_program() const;

 private:
  std::array<void (*)(int), 3> earlier_handlers_{};
  std::stop_source source_;
  std::jthread watcher_;
};

}  // namespace sqlscout::cli
