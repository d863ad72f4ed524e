#include "cli/interruption.hpp"

#include <array>
#include <atomic>
#include <csignal>

namespace sqlscout::cli {
namespace {

constexpr std::array interrupting_signals{SIGINT, SIGTERM, SIGHUP};
std::atomic<bool> interrupted = false;
std::atomic<bool> told_to_end = false;

void note_interruption(int /*number*/) { interrupted = true; }

void note_ending(int number) {
  told_to_end = true;
  interrupted = true;
  std::ignore = std::signal(number, SIG_DFL);
}

}  // namespace

Interruption::Interruption(CtrlC ctrl_c) {
  interrupted = false;
  told_to_end = false;
  for (std::size_t i = 0; i < interrupting_signals.size(); ++i) {
    const int number = interrupting_signals[i];
    earlier_handlers_[i] =
        std::signal(number, number == SIGINT && ctrl_c == CtrlC::stays ? note_interruption : note_ending);
    const bool under_nohup = earlier_handlers_[i] == SIG_IGN && number == SIGHUP;
    if (under_nohup) std::ignore = std::signal(number, SIG_IGN);
  }
  // Requesting a stop runs callbacks, which a signal handler may not do.
  watcher_ = std::jthread([this](const std::stop_token& ending) {
    while (!ending.stop_requested() && !interrupted) std::this_thread::sleep_for(std::chrono::milliseconds(10));
    if (interrupted) source_.request_stop();
  });
}

Interruption::~Interruption() {
  for (std::size_t i = 0; i < interrupting_signals.size(); ++i) {
    std::ignore = std::signal(interrupting_signals[i], earlier_handlers_[i]);
  }
}

bool Interruption::ends_program() const { return told_to_end; }

}  // namespace sqlscout::cli
