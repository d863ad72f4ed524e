#include "host/attachments/excerpt.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace sqlscout::host {
namespace {

void append_csv_cell(std::string& line, std::string_view cell) {
  const bool quoted = cell.find_first_of(",\"\r\n") != std::string_view::npos;
  if (quoted) line += '"';
  for (const char c : cell) line.append(c == '"' ? 2 : 1, c);
  if (quoted) line += '"';
}

}  // namespace

void Excerpt::add_line(std::string_view line) {
  const std::size_t room = max_bytes_ - text_.size();
  if (!full() && line.size() < room) {
    text_.append(line).push_back('\n');
    ++kept_;
  } else if (!full() && line.size() > max_bytes_ / 2 && room > max_bytes_ / 2) {
    // Half a row can pass for a whole one, so a line is split only when little would be there without it.
    text_ += utf8_prefix(line, room);
    ends_within_line_ = true;
  }
  ++offered_;
}

void Excerpt::add_row(std::span<const std::string_view> cells) {
  while (!cells.empty() && trim(cells.back()).empty()) cells = cells.first(cells.size() - 1);
  if (cells.empty()) return;
  std::string line;
  for (std::size_t i = 0; i < cells.size() && !full() && line.size() <= max_bytes_; ++i) {
    if (i > 0) line += ',';
    append_csv_cell(line, cells[i]);
  }
  add_line(line);
}

std::string Excerpt::extent() const {
  if (!full()) return {};
  return fmt::format("the first {} of {} {}{}", kept_, offered_, unit_,
                     ends_within_line_ ? ", and the start of the next" : "");
}

}  // namespace sqlscout::host
