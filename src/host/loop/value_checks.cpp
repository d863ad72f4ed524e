#include "host/loop/value_checks.hpp"

#include <algorithm>

#include "host/json.hpp"
#include "host/loop/sql_outline.hpp"
#include "host/sql_blocks.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

const NamedTable* table_filtered(const TextFilter& filter, const SqlOutline& outline, const Briefing& briefing) {
  const auto found = std::ranges::find_if(outline.tables, [&](const NamedTable& table) {
    if (!filter.qualifier.empty()) return equal_ignoring_case(filter.qualifier, table.alias);
    const TableUsed* const known = briefing.find(table.name);
    return outline.tables.size() == 1 || (known != nullptr && mentions_name(known->ddl, filter.column));
  });
  return found == outline.tables.end() ? nullptr : &*found;
}

}  // namespace

std::vector<std::string> value_checks_for(const QueryResult& result, const Briefing& briefing) {
  constexpr std::size_t most_checks = 3;
  const SqlOutline outline = outline_of(result.sql);
  const bool found_nothing = is_blank(result) || counts_nothing(result);
  std::vector<std::string> checks;
  for (const TextFilter& filter : outline.filters) {
    const NamedTable* const table = table_filtered(filter, outline, briefing);
    if (table == nullptr || checks.size() == most_checks) continue;
    const TableUsed* const known = briefing.find(table->name);
    const std::string column = backticked(filter.column);
    std::string sql;
    if (filter.is_range && known != nullptr && declares_text(known->ddl, filter.column)) {
      sql = fmt::format("SELECT {0} FROM {1} WHERE {0} <> '' LIMIT 5", column, table->quoted);
    } else if (found_nothing && filter.is_range) {
      sql = fmt::format("SELECT MIN({0}), MAX({0}) FROM {1}", column, table->quoted);
    } else if (found_nothing) {
      // Values that contain the one sought come first, then the commonest.
      sql = fmt::format(
          "SELECT {0} FROM {1} GROUP BY {0} ORDER BY MAX({0} LIKE CONCAT('%', {2}, '%')) DESC, COUNT(*) DESC LIMIT 10",
          column, table->quoted, filter.literal);
    }
    if (!sql.empty() && std::ranges::find(checks, sql) == checks.end()) checks.push_back(std::move(sql));
  }
  return checks;
}

std::string values_in(const ToolReply& reply) {
  constexpr std::size_t preview_bytes = 100;
  const auto result = read_query_result({}, reply);
  if (!result) return {};
  Json values = Json::array();
  for (const QueryResult::Row& row : result->rows) {
    for (const auto& cell : row) values.push_back(cell ? Json(utf8_prefix(*cell, preview_bytes)) : Json());
  }
  return fmt::format("{}: {}", join(result->columns, ", "), json_line(values));
}

}  // namespace sqlscout::host
