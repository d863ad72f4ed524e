#include "cli/interruption.hpp"

#include <array>
#include <atomic>
#include <csignal>

namespace sqlscout::cli {
namespace {

constexpr std::array interrupting_signals{SIGINT, SIGTERM, SIGHUP};
std::atomic<bool> interrupted = false;

void note_interruption(int number) {
  interrupted = true;
  std::ignore = std::signal(number, SIG_DFL);
}

}  // namespace

Interruption::Interruption() {
  interrupted = false;
  for (const int number : interrupting_signals) {
    const bool under_nohup = std::signal(number, note_interruption) == SIG_IGN && number == SIGHUP;
    if (under_nohup) std::ignore = std::signal(number, SIG_IGN);
  }
  // Requesting a stop runs callbacks, which a signal handler may not do.
  watcher_ = std::jthread([this](const std::stop_token& ending) {
    while (!ending.stop_requested() && !interrupted) std::this_thread::sleep_for(std::chrono::milliseconds(10));
    if (interrupted) source_.request_stop();
  });
}

Interruption::~Interruption() {
  for (const int number : interrupting_signals) std::ignore = std::signal(number, SIG_DFL);
}

}  // namespace sqlscout::cli
