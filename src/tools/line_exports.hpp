// Rows as JSON lines, or as a table for people, in constant memory. In both, `write` is given whole lines, many at a
// time, and may throw. Call flush() after the last row.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "db/result.hpp"
#include "tools/cells.hpp"

namespace sqlscout::tools {

// One object a row. A repeated column name gets a number: id, id_2.
class JsonLinesExport final : public db::RowSink {
 public:
  explicit JsonLinesExport(std::function<void(std::string_view)> write) : write_(std::move(write)) {}

  void columns(std::span<const db::ResultColumn> columns) override;
  bool row(std::span<const db::Cell> cells) override;
  void flush();

 private:
  std::function<void(std::string_view)> write_;
  std::vector<std::string> keys_;  // Each with the brace or comma before it, and its colon.
  std::vector<db::ValueKind> kinds_;
  std::string buffer_;
  CellWriter cells_{Format::json, false};
};

// The first rows set the widths, and a later value that is wider pushes its line out. The text is safe for a terminal.
class TableExport final : public db::RowSink {
 public:
  explicit TableExport(std::function<void(std::string_view)> write) : write_(std::move(write)) {}

  void columns(std::span<const db::ResultColumn> columns) override;
  bool row(std::span<const db::Cell> cells) override;
  void flush();

 private:
  using Line = std::vector<std::string>;

  void measure();
  void append_line(std::string& out, const Line& line) const;

  std::function<void(std::string_view)> write_;
  std::vector<db::ValueKind> kinds_;
  std::vector<std::size_t> widths_;
  std::vector<Line> waiting_;
  std::size_t waiting_bytes_ = 0;
  CellWriter bytes_{Format::text, true};
};

}  // namespace sqlscout::tools
