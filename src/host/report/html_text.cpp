#include "host/report/html_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/terminal.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

std::string_view bare_name(std::string_view table) { return table.substr(table.find('.') + 1); }

std::size_t end_of_string(std::string_view sql, std::size_t open) {
  std::size_t at = open + 1;
  while (at < sql.size() && sql[at] != sql[open]) at += sql[at] == '\\' ? 2 : 1;
  return at + 1;
}

}  // namespace

std::string html_text(std::string_view text) {
  std::string html;
  for (const char c : terminal_text(text)) {
    switch (c) {
      case '&': html += "&amp;"; break;
      case '<': html += "&lt;"; break;
      case '>': html += "&gt;"; break;
      case '"': html += "&quot;"; break;
      case '\'': html += "&#39;"; break;
      default: html += c;
    }
  }
  return html;
}

std::string table_anchor(std::size_t index) { return fmt::format("table-{}", index + 1); }

TableLinks::TableLinks(std::span<const ReportTable> tables) {
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const std::string& name = tables[i].name;
    const std::string_view bare = bare_name(name);
    if (bare.empty()) continue;
    const std::string_view database = std::string_view(name).substr(0, name.find('.'));
    spellings_.push_back({name, i});
    spellings_.push_back({fmt::format("`{}`.`{}`", database, bare), i});
    spellings_.push_back({fmt::format("{}.`{}`", database, bare), i});
    spellings_.push_back({fmt::format("`{}`.{}", database, bare), i});
    if (std::ranges::count_if(tables, [&](const ReportTable& other) { return bare_name(other.name) == bare; }) == 1) {
      spellings_.push_back({fmt::format("`{}`", bare), i});
      spellings_.push_back({std::string(bare), i});
    }
  }
  std::ranges::stable_sort(spellings_, std::greater(), [](const Spelling& spelling) { return spelling.text.size(); });
}

const TableLinks::Spelling* TableLinks::spelling_at(std::string_view text, std::size_t at, Within within) const {
  const auto continues_name = [&](char c) {
    return is_ascii_letter(c) || is_ascii_digit(c) || c == '_' || (within == Within::sql && (c == '$' || !is_ascii(c)));
  };
  if (at > 0 && (text[at - 1] == '.' || (continues_name(text[at - 1]) && continues_name(text[at])))) return nullptr;
  const auto found = std::ranges::find_if(spellings_, [&](const Spelling& spelling) {
    const std::size_t end = at + spelling.text.size();
    return text.substr(at).starts_with(spelling.text) &&
           (end == text.size() || !continues_name(text[end]) || !continues_name(text[end - 1]));
  });
  return found == spellings_.end() ? nullptr : &*found;
}

std::string TableLinks::html(std::string_view text, Within within) const {
  std::string html;
  std::size_t written = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (const Spelling* const spelling = spelling_at(text, at, within)) {
      html += html_text(text.substr(written, at - written));
      html += fmt::format(R"(<a href="#{}">{}</a>)", table_anchor(spelling->table), html_text(spelling->text));
      written = at += spelling->text.size();
    } else {
      at = within == Within::sql && std::string_view("'\"`").contains(text[at]) ? end_of_string(text, at) : at + 1;
    }
  }
  return html + html_text(text.substr(written));
}

}  // namespace sqlscout::host
