// What the host can tell of a query from its words alone. It serves advice and display: only the server judges a query.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sqlscout::host {

struct NamedTable {
  std::string name;    // As "table" or "database.table", without backticks.
  std::string quoted;  // The same, fit for SQL.
  std::string alias;   // The table's own name if it has no other.
};

// A column compared with a string.
struct TextFilter {
  std::string qualifier;
  std::string column;
  std::string literal;  // As written, with its quotes.
  bool is_range = false;
};

struct SqlOutline {
  std::vector<NamedTable> tables;  // Without those that WITH defines.
  std::vector<TextFilter> filters;
  std::vector<std::string> conditions;  // The text of each WHERE that is not inside another.
  bool changes_data = false;
};

SqlOutline outline_of(std::string_view sql);

std::string backticked(std::string_view name);

// Whether `ddl` gives the column a type that holds any text.
bool declares_text(std::string_view ddl, std::string_view column);

// The query with NOW(), CURDATE() and their kind replaced by the last second of `date`, unless that is empty.
std::string with_clock_at(std::string_view sql, std::string_view date);

}  // namespace sqlscout::host
