#include "sql/quote.hpp"

#include <algorithm>

#include "sql/syntax/lexer.hpp"
#include "sql/syntax/words.hpp"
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
  std::string upper(name);
  std::ranges::transform(upper, upper.begin(), ascii_upper);
  const auto is_plain = [](char c) { return is_ascii_letter(c) || is_ascii_digit(c) || c == '_' || !is_ascii(c); };
  const bool bare = !name.empty() && !is_ascii_digit(name.front()) && std::ranges::all_of(name, is_plain) &&
                    where_reserved(upper) == Reserved::nowhere && !is_charset_introducer(upper) &&
                    (std::ranges::all_of(name, is_ascii) || advice_on_lookalikes(name).empty());
  return bare ? std::string(name) : quote_name(name);
}

std::string display_name(const TableName& table, std::string_view default_database) {
  if (table.database == default_database) return display_name(table.name);
  return display_name(table.database) + '.' + display_name(table.name);
}

}  // namespace sqlscout::sql
