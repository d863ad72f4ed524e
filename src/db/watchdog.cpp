#include "db/watchdog.hpp"

#include <algorithm>

namespace sqlscout::db {

Watchdog::Alarm::Alarm(Watchdog& watchdog, std::function<void()> action)
    : watchdog_(watchdog), action_(std::move(action)) {
  const std::scoped_lock lock(watchdog.mutex_);
  if (!watchdog.thread_.joinable()) {
    watchdog.thread_ = std::jthread([&watchdog](const std::stop_token& stop) { watchdog.run(stop); });
  }
  watchdog.alarms_.push_back(this);
}

Watchdog::Alarm::~Alarm() {
  const std::scoped_lock lock(watchdog_.mutex_);
  std::erase(watchdog_.alarms_, this);
}

// The thread keeps its appointment even when the alarm is cleared, so a stream of calls, each with a later deadline
// than the last, wakes it once per timeout and not once per call.
void Watchdog::Alarm::set(Time time) {
  const std::scoped_lock lock(watchdog_.mutex_);
  time_ = time;
  if (time >= watchdog_.wake_) return;
  watchdog_.wake_ = time;
  watchdog_.earlier_.notify_one();
}

void Watchdog::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    const Time planned = wake_;
    if (earlier_.wait_until(lock, stop, planned, [&] { return wake_ < planned; })) continue;
    const Time now = Deadline::Clock::now();
    wake_ = Time::max();
    for (Alarm* alarm : alarms_) {
      if (alarm->time_ <= now) {
        alarm->time_ = Time::max();
        alarm->action_();
      }
      wake_ = std::min(wake_, alarm->time_);
    }
  }
}

}  // namespace sqlscout::db
