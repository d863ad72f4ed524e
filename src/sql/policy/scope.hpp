// Which databases, tables and columns exist, as far as a caller can tell.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sql/policy/patterns.hpp"
#include "support/settings.hpp"

namespace sqlscout::sql {

bool is_catalog_database(std::string_view database);  // information_schema
bool is_system_database(std::string_view database);
// For an entry of SQLSCOUT_DATABASES that starts with "!", its pattern in lower case.
std::optional<std::string> denied_database(std::string entry);

class Scope {
 public:
  Scope(const PolicySettings& settings, const std::string& default_database, bool folds_names);

  // What these deny must not appear in any reply, not even by name.
  [[nodiscard]] bool shows_database(std::string_view database) const;
  [[nodiscard]] bool shows(const TableName& table) const;
  [[nodiscard]] bool shows(const TableName& table, std::string_view column) const;
  // What it shows, and the tables of information_schema that can be narrowed to the scope.
  [[nodiscard]] bool may_read(const TableName& table) const;

  [[nodiscard]] bool has_column_rules() const { return !columns_.empty(); }
  // For a table of information_schema, the condition that keeps the rows about what is shown.
  [[nodiscard]] std::optional<std::string> catalog_condition(const TableName& table) const;

 private:
  [[nodiscard]] std::string database_condition(std::string_view database) const;
  [[nodiscard]] std::string condition(std::string_view database, std::string_view table, std::string_view column) const;

  bool folds_names_;
  std::vector<std::string> allowed_databases_;
  std::vector<std::string> denied_databases_;
  std::vector<TablePattern> tables_;
  std::vector<ColumnPattern> columns_;
};

}  // namespace sqlscout::sql
