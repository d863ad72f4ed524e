#include "sql/policy/patterns.hpp"

#include <fmt/core.h>

#include "sql/quote.hpp"
#include "support/text.hpp"

namespace sqlscout::sql {
namespace {

std::string bare_pattern(std::string_view text) {
  if (text.starts_with('!')) text.remove_prefix(1);
  std::string pattern = to_lower(trim(text));
  std::erase(pattern, '`');
  return pattern;
}

// The last dot outside backticks.
std::size_t dot_before_column(std::string_view text) {
  const std::size_t opening = text.size() > 1 && text.ends_with('`') ? text.rfind('`', text.size() - 2) : text.size();
  return text.rfind('.', opening);
}

std::string_view table_part(std::string_view text) {
  const std::size_t dot = dot_before_column(text);
  if (dot != std::string_view::npos) return text.substr(0, dot);
  return text.starts_with('!') ? "!*" : "*";
}

}  // namespace

TablePattern::TablePattern(std::string_view text) : negated_(text.starts_with('!')), pattern_(bare_pattern(text)) {}

// A dot may also be part of the table's own name, as in v1.log.
bool TablePattern::matches(const TableName& table) const {
  return matches_pattern(pattern_, to_lower(table.name)) ||
         (pattern_.contains('.') && matches_pattern(pattern_, to_lower(table.database + '.' + table.name)));
}

std::string TablePattern::as_sql(std::string_view database, std::string_view table) const {
  std::string sql = pattern_as_sql(pattern_, fmt::format("LOWER({})", table));
  if (!pattern_.contains('.')) return sql;
  return fmt::format("({} OR {})", sql,
                     pattern_as_sql(pattern_, fmt::format("LOWER(CONCAT({},'.',{}))", database, table)));
}

ColumnPattern::ColumnPattern(std::string_view text)
    : table_(table_part(text)), column_(bare_pattern(text.substr(dot_before_column(text) + 1))) {}

bool ColumnPattern::matches(const TableName& table, std::string_view column) const {
  return matches_pattern(column_, to_lower(column)) && table_.matches(table);
}

std::string ColumnPattern::as_sql(std::string_view database, std::string_view table, std::string_view column) const {
  return fmt::format("({} AND {})", table_.as_sql(database, table),
                     pattern_as_sql(column_, fmt::format("LOWER({})", column)));
}

std::string pattern_as_sql(std::string_view pattern, std::string_view expression) {
  std::string like;
  for (const char c : pattern) {
    if (c == '%' || c == '_' || c == '\\') like += '\\';
    like += c == '*' ? '%' : c;
  }
  return fmt::format("CAST({} AS BINARY) LIKE CAST({} AS BINARY)", expression, quote_string(like));
}

}  // namespace sqlscout::sql
