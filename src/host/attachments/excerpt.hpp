// The start of a file or a sheet, within a budget of bytes, and a count of what did not fit.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace sqlscout::host {

class Excerpt {
 public:
  // `unit` is what is counted: "lines" or "rows".
  Excerpt(std::size_t max_bytes, std::string_view unit) : max_bytes_(max_bytes), unit_(unit) {}

  void add_line(std::string_view line);
  // As a line of CSV. Empty cells at its end are dropped, and so is a row of nothing else.
  void add_row(std::span<const std::string_view> cells);

  [[nodiscard]] const std::string& text() const { return text_; }
  // "the first 20 of 300 rows", or nothing if all is there.
  [[nodiscard]] std::string extent() const;

 private:
  [[nodiscard]] bool full() const { return kept_ < offered_; }

  std::size_t max_bytes_;
  std::string_view unit_;
  std::string text_;
  std::size_t offered_ = 0;
  std::size_t kept_ = 0;
  bool ends_within_line_ = false;
};

}  // namespace sqlscout::host
