// What callers may see of one source. Immutable, so any thread may read it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sql/catalog.hpp"
#include "support/settings.hpp"

namespace sqlscout::sql {

bool is_catalog_database(std::string_view database);  // information_schema
bool is_system_database(std::string_view database);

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
  // What it shows, and the parts of information_schema that can be narrowed to the scope.
  [[nodiscard]] bool may_read(const TableName& table) const;
  [[nodiscard]] bool trusts(const TableName& /*view*/) const { return false; }

 private:
  Dialect dialect_;
  std::string default_database_;
  std::vector<std::string> databases_;
};

}  // namespace sqlscout::sql
