#include "tools/line_exports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <set>

#include "support/json_text.hpp"
#include "support/terminal.hpp"

namespace sqlscout::tools {
namespace {

constexpr std::size_t uncut_value = std::numeric_limits<std::size_t>::max() / 2;
constexpr std::size_t bytes_written_at_once = 1U << 16U;

}  // namespace

void JsonLinesExport::columns(std::span<const db::ResultColumn> columns) {
  std::set<std::string> originals;
  for (const db::ResultColumn& column : columns) originals.insert(column.name);
  std::set<std::string> taken;
  for (const db::ResultColumn& column : columns) {
    std::string name = column.name;
    for (int number = 2; taken.contains(name) || (name != column.name && originals.contains(name)); ++number) {
      name = fmt::format("{}_{}", column.name, number);
    }
    std::string key = keys_.empty() ? "{" : ",";
    append_json_string(key, name);
    keys_.push_back(key + ':');
    kinds_.push_back(column.kind);
    taken.insert(std::move(name));
  }
}

bool JsonLinesExport::row(std::span<const db::Cell> cells) {
  for (std::size_t i = 0; i < cells.size(); ++i)
    cells_.write(buffer_.append(keys_[i]), cells[i], kinds_[i], uncut_value, false);
  buffer_ += "}\n";
  if (buffer_.size() >= bytes_written_at_once) flush();
  return true;
}

void JsonLinesExport::flush() {
  write_(buffer_);
  buffer_.clear();
}

void TableExport::columns(std::span<const db::ResultColumn> columns) {
  Line& header = waiting_.emplace_back();
  for (const db::ResultColumn& column : columns) {
    header.push_back(terminal_line(column.name));
    kinds_.push_back(column.kind);
  }
}

bool TableExport::row(std::span<const db::Cell> cells) {
  Line& line = waiting_.emplace_back(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] && kinds_[i] == db::ValueKind::text) {
      line[i] = terminal_line(*cells[i]);
    } else {
      bytes_.write(line[i], cells[i], kinds_[i], uncut_value, false);
    }
    waiting_bytes_ += line[i].size() + 1;
  }
  if (waiting_bytes_ >= bytes_written_at_once) flush();
  return true;
}

void TableExport::flush() {
  if (widths_.empty() && !waiting_.empty()) measure();
  std::string out;
  for (const Line& line : waiting_) append_line(out, line);
  write_(out);
  waiting_.clear();
  waiting_bytes_ = 0;
}

void TableExport::measure() {
  constexpr std::size_t widest_padding = 60;
  widths_.resize(kinds_.size());
  for (const Line& line : waiting_) {
    for (std::size_t i = 0; i < line.size(); ++i)
      widths_[i] = std::max(widths_[i], std::min(display_width(line[i]), widest_padding));
  }
  Line rule(widths_.size());
  for (std::size_t i = 0; i < rule.size(); ++i) rule[i].assign(widths_[i], '-');
  waiting_.insert(waiting_.begin() + 1, std::move(rule));
}

void TableExport::append_line(std::string& out, const Line& line) const {
  using enum db::ValueKind;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const std::size_t padding = widths_[i] - std::min(widths_[i], display_width(line[i]));
    const bool is_number = kinds_[i] == integer || kinds_[i] == decimal || kinds_[i] == floating;
    const bool is_last = i + 1 == line.size();
    out.append(is_number ? padding : 0, ' ').append(line[i]).append(is_number || is_last ? 0 : padding, ' ');
    out += is_last ? "\n" : " | ";
  }
}

}  // namespace sqlscout::tools
