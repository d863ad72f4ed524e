// A workbook stores dates, percentages and padded codes as plain numbers, and only a cell's format tells them apart.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace sqlscout::host {

struct CellFormat {
  enum class Kind : std::uint8_t { number, percent, date, time, duration };

  Kind kind = Kind::number;
  std::size_t least_digits = 0;
};

CellFormat built_in_format(unsigned id);
CellFormat custom_format(std::string_view code);

// Dates as MySQL writes them; numbers unrounded, to the 15 digits that a spreadsheet keeps, and without an exponent.
std::string formatted_number(std::string_view stored, CellFormat format, bool from_1904);

}  // namespace sqlscout::host
