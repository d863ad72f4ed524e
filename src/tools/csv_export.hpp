// Rows as RFC 4180 CSV for spreadsheets and programs, in constant memory. NULL is an empty field and the empty string
// is "". Text that a spreadsheet would run as a formula gets an apostrophe in front.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "db/result.hpp"
#include "tools/cells.hpp"

namespace sqlscout::tools {

class CsvExport final : public db::RowSink {
 public:
  // `write` is given whole rows, many at a time. It may throw.
  explicit CsvExport(std::function<void(std::string_view)> write) : write_(std::move(write)) {}

  void columns(std::span<const db::ResultColumn> columns) override;
  bool row(std::span<const db::Cell> cells) override;
  // Call it after the last row.
  void flush();

 private:
  std::function<void(std::string_view)> write_;
  std::vector<db::ValueKind> kinds_;
  std::string buffer_;
  CellWriter bytes_{Format::json, false};  // Its forms for bytes need no escapes, so they are quoted CSV too.
};

}  // namespace sqlscout::tools
