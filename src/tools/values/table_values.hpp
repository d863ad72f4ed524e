// What was read of one table.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "sql/catalog.hpp"
#include "support/platform.hpp"

namespace sqlscout::tools::values {

// After this, a list is neither shown nor a ground for warnings, and the next search has it read again.
inline constexpr auto lifetime = std::chrono::minutes(15);

struct ColumnValues {
  std::string name;
  std::string collation;
  std::vector<std::string> values;  // The most frequent first.
  bool complete = false;
  bool can_look_up = false;  // It has more values than these, and an index to find them by.
};

struct TableValues {
  sql::TableName id;
  std::vector<ColumnValues> columns;  // Only those that may be shown.
  std::vector<std::string> names;     // What the table and its columns are called, in names and comments.
  bool provisional = false;           // A search could not wait for all that the budget allows.
  std::chrono::nanoseconds read_at = platform::uptime();

  [[nodiscard]] bool is_fresh() const { return platform::uptime() - read_at < lifetime; }
};

}  // namespace sqlscout::tools::values
