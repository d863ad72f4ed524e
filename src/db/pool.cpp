#include "db/pool.hpp"

#include <algorithm>

#include "db/errors.hpp"
#include "support/platform.hpp"

namespace sqlscout::db {

// One of the pool's places, with or without a session in it.
class Pool::Lease {
 public:
  Lease(Pool& pool, const Deadline& deadline) : pool_(pool), held_(pool.take_place(deadline)) {}
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() { pool_.give_back(std::move(held_.session)); }

  Idle& held() { return held_; }

 private:
  Pool& pool_;
  Idle held_;
};

std::shared_ptr<const sql::Policy> Pool::policy(const Deadline& deadline) {
  std::unique_lock lock(mutex_);
  if (!policy_) {
    lock.unlock();
    use(deadline, [](Session&) {});
    lock.lock();
  }
  return policy_;
}

void Pool::use(const Deadline& deadline, const std::function<void(Session&)>& work) {
  Lease lease(*this, deadline);
  std::unique_ptr<Session>& session = lease.held().session;
  if (session && !still_works(lease.held(), deadline)) session.reset();
  const auto attempt = [&] {
    if (!session) session = open(deadline);
    session->make_ready(deadline);
    work(*session);
  };
  try {
    attempt();
  } catch (const ConnectionLost&) {
    session.reset();
    attempt();
  }
}

Pool::Idle Pool::take_place(const Deadline& deadline) {
  std::unique_lock lock(mutex_);
  const auto has_room = [this] { return lent_ < settings_.limits.max_connections; };
  if (!has_room() && !place_free_.wait_until(lock, deadline.stop, deadline.at, has_room)) {
    fail_late(deadline,
              "The call timed out while other queries held every connection. Try again, or raise "
              "SQLSCOUT_MAX_CONNECTIONS.");
  }
  ++lent_;
  if (idle_.empty()) return {};
  Idle idle = std::move(idle_.back());
  idle_.pop_back();
  return idle;
}

void Pool::give_back(std::unique_ptr<Session> session) {
  if (session && !session->connection().reusable()) session.reset();
  if (session) session->connection().close_at(Deadline::Clock::now() + idle_limits_.kept);
  {
    const std::scoped_lock lock(mutex_);
    --lent_;
    if (session) idle_.push_back({std::move(session), platform::uptime()});
  }
  place_free_.notify_one();
}

bool Pool::still_works(const Idle& idle, const Deadline& deadline) const {
  Connection& connection = idle.session->connection();
  connection.resume();
  const auto rested = platform::uptime() - idle.since;
  if (!connection.reusable() || rested >= idle_limits_.kept) return false;
  if (rested < idle_limits_.trusted) return true;
  // A ping that takes much longer than a login did is not worth waiting for.
  const auto patience = std::chrono::milliseconds(100) + connection.login_time();
  return connection.answers_ping({std::min(deadline.at, Deadline::Clock::now() + patience), deadline.stop});
}

std::unique_ptr<Session> Pool::open(const Deadline& deadline) {
  auto session = std::make_unique<Session>(settings_, watchdog_, deadline);
  const std::scoped_lock lock(mutex_);
  if (!policy_ || policy_->dialect() != session->dialect()) {
    policy_ = std::make_shared<const sql::Policy>(settings_.policy, settings_.login.database, session->dialect());
  }
  return session;
}

}  // namespace sqlscout::db
