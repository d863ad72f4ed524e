// What callers may see of one source. Immutable, so any thread may read it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sql/catalog.hpp"
#include "support/settings.hpp"

namespace sqlscout::sql {

class Policy {
 public:
  Policy(const PolicySettings& settings, std::string default_database, Dialect dialect);

  [[nodiscard]] const Dialect& dialect() const { return dialect_; }
  // Empty when there is none.
  [[nodiscard]] const std::string& default_database() const { return default_database_; }

  // What these deny must not appear in any reply, not even by name.
  [[nodiscard]] bool shows_database(std::string_view database) const;
  [[nodiscard]] bool shows(const TableName& table) const;
  [[nodiscard]] bool shows(const TableName& table, std::string_view column) const;

 private:
  Dialect dialect_;
  std::string default_database_;
  std::vector<std::string> databases_;
};

}  // namespace sqlscout::sql
