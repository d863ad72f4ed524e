#include "host/terminal_view.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/terminal.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

// A longer cell is shown whole, and pushes only its own row out of line.
constexpr std::size_t max_padded_width = 60;

struct ColumnLayout {
  std::size_t width = 0;
  bool numeric = true;
};

std::string cell_text(const std::optional<std::string>& cell) {
  if (!cell) return "NULL";
  return *cell == "NULL" ? "\"NULL\"" : terminal_line(*cell);
}

std::vector<ColumnLayout> lay_out(const QueryResult& result) {
  std::vector<ColumnLayout> layout(result.columns.size());
  for (std::size_t i = 0; i < layout.size(); ++i) {
    std::size_t width = display_width(terminal_line(result.columns[i]));
    for (const QueryResult::Row& row : result.rows) {
      const auto& cell = row[i];
      width = std::max(width, display_width(cell_text(cell)));
      if (cell && !parse_number<double>(*cell)) layout[i].numeric = false;
    }
    layout[i].width = std::min(width, max_padded_width);
  }
  return layout;
}

std::string table_line(std::span<const ColumnLayout> layout, const auto& text_at) {
  std::string line;
  for (std::size_t i = 0; i < layout.size(); ++i) {
    const std::string text = text_at(i);
    const std::string padding(layout[i].width - std::min(layout[i].width, display_width(text)), ' ');
    if (i > 0) line += " | ";
    if (layout[i].numeric) line += padding;
    line += text;
    if (!layout[i].numeric && i + 1 < layout.size()) line += padding;
  }
  return line + "\n";
}

std::string render_result(const QueryResult& result) {
  const std::vector<ColumnLayout> layout = lay_out(result);
  std::string text = terminal_text(trim(result.sql)) + "\n\n";
  text += table_line(layout, [&](std::size_t i) { return terminal_line(result.columns[i]); });
  text += table_line(layout, [&](std::size_t i) { return std::string(layout[i].width, '-'); });
  for (const QueryResult::Row& row : result.rows)
    text += table_line(layout, [&](std::size_t i) { return cell_text(row[i]); });
  text += fmt::format("({})\n", row_count(result));
  for (const std::string& warning : result.warnings) text += fmt::format("warning: {}\n", terminal_line(warning));
  for (const std::string& notice : result.notices) text += terminal_line(notice) + "\n";
  return text;
}

}  // namespace

std::string render_answer(const Answer& answer) {
  std::vector<std::string> parts;
  if (!answer.text.empty()) parts.push_back(terminal_text(answer.text) + "\n");
  for (const QueryResult& result : answer.results) parts.push_back(render_result(result));
  if (!answer.basis.empty()) parts.push_back(terminal_text(answer.basis) + "\n");
  for (const std::string& caveat : answer.caveats) parts.push_back(fmt::format("warning: {}\n", terminal_line(caveat)));
  return join(parts, "\n");
}

std::string row_count(const QueryResult& result) {
  return fmt::format("{} row{}{}", result.rows.size(), result.rows.size() == 1 ? "" : "s",
                     result.truncated ? ", truncated" : "");
}

}  // namespace sqlscout::host
