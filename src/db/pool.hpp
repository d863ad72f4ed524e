// At most max_connections pinned sessions, opened when needed and closed when idle. Any thread may use it.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "db/session.hpp"
#include "db/watchdog.hpp"
#include "sql/policy.hpp"

namespace sqlscout::db {

struct IdleLimits {
  // A connection that has rested this long may lead nowhere, and is pinged first.
  std::chrono::milliseconds trusted = std::chrono::seconds(2);
  std::chrono::milliseconds kept = std::chrono::seconds(60);
};

class Pool {
 public:
  // `settings` must outlive it.
  explicit Pool(const SourceSettings& settings, IdleLimits idle_limits = {})
      : settings_(settings), idle_limits_(idle_limits) {}

  [[nodiscard]] const SourceSettings& settings() const { return settings_; }
  // For the server as last connected to.
  std::shared_ptr<const sql::Policy> policy(const Deadline& deadline);

  // Lends a session. If its connection turns out to be lost, `work` runs once more, on a new one.
  void use(const Deadline& deadline, const std::function<void(Session&)>& work);

 private:
  class Lease;
  struct Idle {
    std::unique_ptr<Session> session;
    std::chrono::nanoseconds since{};  // By platform::uptime(), which counts a laptop's sleep.
  };

  Idle take_place(const Deadline& deadline);
  void give_back(std::unique_ptr<Session> session);
  bool still_works(const Idle& idle, const Deadline& deadline) const;
  std::unique_ptr<Session> open(const Deadline& deadline);

  const SourceSettings& settings_;
  IdleLimits idle_limits_;
  Watchdog watchdog_;
  std::mutex mutex_;
  std::condition_variable_any place_free_;
  std::size_t lent_ = 0;
  std::vector<Idle> idle_;  // The most recently used is last, and is lent first so that the others can expire.
  std::shared_ptr<const sql::Policy> policy_;
};

}  // namespace sqlscout::db
