// Runs short actions at set times, on one thread that sleeps whenever nothing is due. Any thread may use it.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "support/deadline.hpp"

namespace sqlscout::db {

class Watchdog {
 public:
  using Time = Deadline::Clock::time_point;

  // Its action runs under the watchdog's lock: it must not block, nor touch an alarm.
  class Alarm {
   public:
    Alarm(Watchdog& watchdog, std::function<void()> action);
    Alarm(const Alarm&) = delete;
    Alarm& operator=(const Alarm&) = delete;
    ~Alarm();

    void set(Time time);
    // Afterwards the action is not running, and will not run.
    void clear() { set(Time::max()); }

   private:
    friend Watchdog;
    Watchdog& watchdog_;
    std::function<void()> action_;
    Time time_ = Time::max();
  };

 private:
  void run(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any earlier_;
  std::vector<Alarm*> alarms_;
  Time wake_ = Time::max();
  std::jthread thread_;
};

}  // namespace sqlscout::db
