#include "sql/quote.hpp"

#include "support/text.hpp"

namespace sqlscout::sql {

void append_quoted_name(std::string& out, std::string_view name) {
  out += '`';
  for (const char c : name) {
    if (c == '`') out += c;
    out += c;
  }
  out += '`';
}

std::string quote_name(std::string_view name) {
  std::string quoted;
  append_quoted_name(quoted, name);
  return quoted;
}

std::string quote_name(const TableName& table) { return quote_name(table.database) + '.' + quote_name(table.name); }

std::string quote_string(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) {
    if (c == '\'' || c == '\\') quoted += c;
    quoted += c == '\0' ? std::string_view("\\0") : std::string_view(&c, 1);
  }
  return quoted + '\'';
}

std::string display_name(std::string_view name) {
  for (const char c : name) {
    if (is_ascii(c) && !is_ascii_letter(c) && !is_ascii_digit(c) && c != '_') return quote_name(name);
  }
  return std::string(name);
}

std::string display_name(const TableName& table, std::string_view default_database) {
  if (table.database == default_database) return display_name(table.name);
  return display_name(table.database) + '.' + display_name(table.name);
}

}  // namespace sqlscout::sql
