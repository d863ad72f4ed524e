#include "sql/policy.hpp"

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace sqlscout::sql {

bool is_catalog_database(std::string_view database) { return equal_ignoring_case(database, "information_schema"); }

bool is_system_database(std::string_view database) {
  return std::ranges::any_of(std::array{"information_schema", "mysql", "performance_schema", "sys"},
                             [&](const char* name) { return equal_ignoring_case(database, name); });
}

bool Policy::may_read(const TableName& table) const { return shows(table); }

Policy::Policy(const PolicySettings& settings, std::string default_database, Dialect dialect)
    : dialect_(dialect), default_database_(std::move(default_database)), databases_(settings.databases) {
  if (dialect_.folds_table_names) default_database_ = to_lower(default_database_);
  if (databases_.empty()) databases_.push_back(default_database_.empty() ? "*" : default_database_);
}

bool Policy::shows_database(std::string_view database) const {
  const std::string lower = to_lower(database);
  const bool system =
      lower == "mysql" || lower == "sys" || lower == "performance_schema" || lower == "information_schema";
  return std::ranges::any_of(databases_, [&](const std::string& pattern) {
    if (system) return pattern == lower;
    return dialect_.folds_table_names ? matches_pattern(to_lower(pattern), lower) : matches_pattern(pattern, database);
  });
}

bool Policy::shows(const TableName& table) const { return shows_database(table.database); }

bool Policy::shows(const TableName& table, std::string_view /*column*/) const { return shows(table); }

}  // namespace sqlscout::sql
