// A connection pinned so that it cannot write, and reads SQL the way the guard does, whatever the server's defaults.
#pragma once

#include <chrono>

#include "db/connection.hpp"
#include "sql/catalog.hpp"
#include "support/settings.hpp"

namespace sqlscout::db {

class Session {
 public:
  // Two round trips after the login. `settings` and `watchdog` must outlive it.
  Session(const SourceSettings& settings, Watchdog& watchdog, const Deadline& deadline);

  Connection& connection() { return connection_; }
  [[nodiscard]] const sql::Dialect& dialect() const { return dialect_; }

  // Keeps the server's own timeout just above the deadline. Free unless a call is allowed longer than usual.
  void fit_timeout_to(const Deadline& deadline);

 private:
  [[nodiscard]] std::chrono::seconds timeout_for(const Deadline& deadline) const;
  [[nodiscard]] std::string timeout_assignment(std::chrono::seconds timeout) const;
  [[nodiscard]] std::string pinned_variables(std::string_view sql_mode) const;

  const SourceSettings& settings_;
  Connection connection_;
  sql::Dialect dialect_;
  std::chrono::seconds timeout_;
};

}  // namespace sqlscout::db
