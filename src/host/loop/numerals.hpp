// Numbers and dates as people and databases write them in digits.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace sqlscout::host {

struct Numeral {
  struct Reading {
    long double value = 0;
    long double step = 1;  // The worth of its last digit.
  };

  std::size_t begin = 0;
  std::size_t end = 0;            // After its unit, such as % or million.
  std::vector<Reading> readings;  // 1,234 has two: a comma is the decimal point in much of the world.
  std::string date;               // Instead of readings: YYYY-MM-DD.
  bool is_percentage = false;
};

// Leaves out what is no quantity: digits in a name, ordinals, the numbers of a list, times, a day beside its month.
std::vector<Numeral> find_numerals(std::string_view text);

}  // namespace sqlscout::host
