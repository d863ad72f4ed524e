#include "db/schema_changes.hpp"

#include <algorithm>

#include "db/errors.hpp"
#include "support/platform.hpp"

namespace sqlscout::db {
namespace {

constexpr std::chrono::nanoseconds poll_interval = std::chrono::seconds(1);

constexpr std::string_view counters_query =
    "SHOW GLOBAL STATUS WHERE Variable_name IN ('Com_alter_table', 'Com_create_table', 'Com_drop_table',"
    " 'Com_rename_table', 'Com_create_view', 'Com_drop_view', 'Com_create_index', 'Com_drop_index', 'Com_create_db',"
    " 'Com_drop_db', 'Com_grant', 'Com_revoke', 'Com_revoke_all')";

}  // namespace

bool Stamp::has_expired(const Stamp& now, std::chrono::nanoseconds longest) const {
  return now.time - time > std::clamp(since_change.value_or(longest), poll_interval, longest);
}

Stamp SchemaChanges::poll(Freshness freshness, const Deadline& deadline) {
  const auto start = platform::uptime();
  std::unique_lock lock(mutex_);
  if (freshness == Freshness::usual && polled_ && start - *polled_ <= poll_interval) return stamp_at(start);
  // Calls that arrive together each poll, so that none waits on another's connection or deadline.
  lock.unlock();
  std::string counters = read_counters(deadline);
  lock.lock();
  const auto end = platform::uptime();
  if (polled_ && counters != counters_) {
    ++generation_;
    changed_ = end;
  }
  counters_ = std::move(counters);
  polled_ = start;
  return stamp_at(end);
}

Stamp SchemaChanges::stamp() {
  const std::scoped_lock lock(mutex_);
  return stamp_at(platform::uptime());
}

std::string SchemaChanges::read_counters(const Deadline& deadline) {
  std::string counters;
  pool_.use(deadline, [&](Session& session) {
    try {
      session.connection().for_each_row(counters_query, deadline, [&](Row row) { counters.append(row[1]) += ' '; });
    } catch (const ServerError& error) {
      // Where the counters are denied, expiry alone keeps the cache fresh.
      if (error.kind() != ErrorKind::access_denied) throw;
    }
  });
  return counters;
}

Stamp SchemaChanges::stamp_at(std::chrono::nanoseconds time) const {
  return {generation_, time, changed_ ? std::optional(time - *changed_) : std::nullopt};
}

}  // namespace sqlscout::db
