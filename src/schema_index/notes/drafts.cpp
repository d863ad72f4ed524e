#include "schema_index/notes/drafts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace sqlscout::schema_index {
namespace {

bool starts_chinese_character(char byte) { return std::string_view("\xE4\xE5\xE6\xE7\xE8\xE9").contains(byte); }

// A name may hold a slash or start with a dot, and git may check the file out on Windows.
std::string as_file_name(std::string_view name) {
  std::string file;
  for (const char c : name) {
    const bool is_safe = !is_ascii(c) || is_ascii_letter(c) || is_ascii_digit(c) || c == '_' || c == '-';
    file += is_safe ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return file;
}

// Without what would end a comment, a code span or a table's cell.
std::string without_markup(std::string_view text, std::string_view markup) {
  std::string plain;
  for (const char c : text) {
    const bool is_markup = markup.contains(c) || (is_ascii(c) && c < ' ') || (c == '-' && plain.ends_with('-'));
    plain += is_markup ? ' ' : c;
  }
  return plain;
}

std::string as_hint(std::string_view text) {
  constexpr std::size_t longest_hint = 200;
  return fmt::format("<!-- {} -->", trim(without_markup(utf8_prefix(text, longest_hint), "|`")));
}

}  // namespace

Draft overview_draft() {
  return {"overview.md", R"(# Overview

<!--
Every search shows this file, so keep it to a few lines: what the business does, its currency and time zone, and which
tables to prefer. Comments such as this one are never shown.

Each table has a draft in its database's folder. Fill in what the schema cannot say, and leave or delete the rest.
Any other Markdown file here is searched too. These lines have a meaning:

  Synonyms: sales, bookings
  Usual filter: `status <> 'cancelled'`
  Join: `orders.buyer = customers.id`
  Metric: received = cash + card

A heading with a SELECT in a code block below it is a saved question. `sqlscout notes check` finds what no longer fits.
-->
)"};
}

Draft table_draft(const sql::Table& table) {
  const bool is_chinese = std::ranges::any_of(table.id.name + table.comment, starts_chinese_character);
  std::string text = fmt::format("# `{}`\n\n", without_markup(table.id.database + '.' + table.id.name, "`"));
  if (!table.comment.empty()) text += as_hint(table.comment) + "\n\n";
  text += is_chinese ? "- 同义词：\n- 常用过滤：\n- 关联：\n\n| 字段 | 含义 | 同义词 |\n"
                     : "- Synonyms:\n- Usual filter:\n- Join:\n\n| Column | Meaning | Synonyms |\n";
  text += "|---|---|---|\n";
  for (const sql::Column& column : table.columns) {
    text += fmt::format("| `{}` {} | | |\n", without_markup(column.name, "|`"),
                        as_hint(column.type + ' ' + column.comment));
  }
  return {fmt::format("{}/{}.md", as_file_name(table.id.database), as_file_name(table.id.name)), text};
}

}  // namespace sqlscout::schema_index
