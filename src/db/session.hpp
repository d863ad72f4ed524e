// A connection pinned so that it cannot write, and reads SQL the way the guard does, whatever the server's defaults.
#pragma once

#include <chrono>

#include "db/connection.hpp"
#include "sql/catalog.hpp"
#include "support/settings.hpp"

namespace sqlscout::db {

class Session {
 public:
  // `settings` and `watchdog` must outlive it.
  Session(const SourceSettings& settings, Watchdog& watchdog, const Deadline& deadline);

  Connection& connection() { return connection_; }
  [[nodiscard]] const sql::Dialect& dialect() const { return dialect_; }

  // Before each use: pins it if need be, and keeps the server's own timeout just above the deadline. Usually free.
  void make_ready(const Deadline& deadline);
  // Before a statement that may run a stored function. The server does not report what one changed if the statement
  // fails, nor ever from MySQL to MariaDB's library, so the session is pinned again before its next use.
  void distrust() { pinned_ = false; }

 private:
  [[nodiscard]] std::chrono::seconds timeout_for(const Deadline& deadline) const;
  [[nodiscard]] std::string timeout_assignment(std::chrono::seconds timeout) const;
  [[nodiscard]] std::string pinned_variables() const;

  const SourceSettings& settings_;
  Connection connection_;
  sql::Dialect dialect_;
  std::string sql_mode_;
  std::string time_zone_;
  std::chrono::seconds timeout_{};
  bool pinned_ = false;
};

}  // namespace sqlscout::db
