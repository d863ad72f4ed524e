// When a piece of work must end: at a time, or earlier if its caller leaves.
#pragma once

#include <chrono>
#include <stop_token>

namespace sqlscout {

struct Deadline {
  using Clock = std::chrono::steady_clock;

  Clock::time_point at;
  std::stop_token stop;

  static Deadline after(Clock::duration time, std::stop_token token = {}) {
    return {Clock::now() + time, std::move(token)};
  }

  // For work that has a fallback, which needs time too.
  [[nodiscard]] Deadline halfway() const { return {at - (at - Clock::now()) / 2, stop}; }
  [[nodiscard]] bool passed() const { return stop.stop_requested() || Clock::now() >= at; }
};

}  // namespace sqlscout
