// Writes one value of a result as a CSV field or as JSON. docs/tools.md lists the forms.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "db/result.hpp"
#include "tools/reply.hpp"

namespace sqlscout::tools {

void append_doubling(std::string& out, std::string_view text, char doubled);

class CellWriter {
 public:
  // With `single_line`, no field spans lines, though CSV allows it.
  CellWriter(Format format, bool single_line) : format_(format), single_line_(single_line) {}

  // Writes the first `most` bytes of the value. False if that left some out.
  bool write(std::string& out, const db::Cell& cell, db::ValueKind kind, std::size_t most, bool starts_line);

  // Whether a value was written in a form that the reader must be told about.
  [[nodiscard]] bool wrote_escapes() const { return wrote_escapes_; }
  [[nodiscard]] bool wrote_map_coordinates() const { return wrote_map_coordinates_; }

 private:
  bool spell_out(std::string_view value, db::ValueKind kind, std::size_t most);
  void write_csv_text(std::string& out, std::string_view text, bool starts_line);

  Format format_;
  bool single_line_;
  bool wrote_escapes_ = false;
  bool wrote_map_coordinates_ = false;
  std::string spelled_;  // Both buffers are reused from cell to cell.
  std::string escaped_;
};

}  // namespace sqlscout::tools
