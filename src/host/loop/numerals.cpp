#include "host/loop/numerals.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "support/text.hpp"

namespace sqlscout::host {
namespace {

std::size_t leading_digits(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_ascii_digit) - text.begin());
}

// In `shape`, 0 stands for any digit.
bool starts_like(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text.substr(0, shape.size()), shape,
                            [](char c, char wanted) { return wanted == '0' ? is_ascii_digit(c) : c == wanted; });
}

bool starts_with_word(std::string_view text, std::string_view word) {
  return text.starts_with(word) &&
         (!is_ascii_letter(word.back()) || text.size() == word.size() || !is_ascii_letter(text[word.size()]));
}

// Unset unless all of `text` is digits in groups of three, and perhaps a fraction.
std::optional<Numeral::Reading> read_grouped(std::string_view text, char group, char point) {
  Numeral::Reading reading;
  const auto take = [&](std::size_t count) {
    for (const char digit : text.substr(0, count)) reading.value = reading.value * 10 + (digit - '0');
    text.remove_prefix(count);
  };
  const bool may_group = leading_digits(text) <= 3 && !text.starts_with('0');
  take(leading_digits(text));
  while (may_group && text.starts_with(group) && leading_digits(text.substr(1)) == 3) {
    text.remove_prefix(1);
    take(3);
  }
  if (text.starts_with(point)) {
    text.remove_prefix(1);
    for (std::size_t place = leading_digits(text); place > 0; --place) reading.step /= 10;
    take(leading_digits(text));
    reading.value *= reading.step;
  }
  return text.empty() ? std::optional(reading) : std::nullopt;
}

void read_digits(std::string_view text, Numeral& numeral) {
  const std::string_view rest = text.substr(numeral.begin);
  // The limit keeps a long list of numbers from being read again for each of them.
  constexpr std::size_t longest = 100;
  std::size_t size = leading_digits(rest);
  while (size < longest && (starts_like(rest.substr(size), ",0") || starts_like(rest.substr(size), ".0"))) {
    size += 1 + leading_digits(rest.substr(size + 1));
  }
  for (const std::size_t length : {size, leading_digits(rest)}) {
    numeral.end = numeral.begin + length;
    if (const auto reading = read_grouped(rest.substr(0, length), ',', '.')) numeral.readings.push_back(*reading);
    if (const auto reading = read_grouped(rest.substr(0, length), '.', ',')) numeral.readings.push_back(*reading);
    if (!numeral.readings.empty()) return;
  }
}

void read_unit(std::string_view text, Numeral& numeral) {
  static constexpr auto units = std::to_array<std::pair<std::string_view, long double>>({{"%", 1},
                                                                                         {"％", 1},
                                                                                         {"percent", 1},
                                                                                         {"k", 1e3L},
                                                                                         {"K", 1e3L},
                                                                                         {"thousand", 1e3L},
                                                                                         {"M", 1e6L},
                                                                                         {"B", 1e9L},
                                                                                         {"bn", 1e9L},
                                                                                         {"million", 1e6L},
                                                                                         {"billion", 1e9L},
                                                                                         {"万亿", 1e12L},
                                                                                         {"千万", 1e7L},
                                                                                         {"百万", 1e6L},
                                                                                         {"万", 1e4L},
                                                                                         {"萬", 1e4L},
                                                                                         {"亿", 1e8L},
                                                                                         {"億", 1e8L}});
  const std::size_t start = numeral.end + (text.substr(numeral.end).starts_with(' ') ? 1 : 0);
  for (const auto& [unit, scale] : units) {
    if (!starts_with_word(text.substr(start), unit)) continue;
    numeral.end = start + unit.size();
    numeral.is_percentage = scale == 1;
    for (Numeral::Reading& reading : numeral.readings) reading = {reading.value * scale, reading.step * scale};
    return;
  }
}

bool is_day_or_month(std::string_view before, std::string_view after) {
  static constexpr auto months =
      std::to_array<std::string_view>({"January", "February", "March", "April", "May", "June", "July", "August",
                                       "September", "October", "November", "December"});
  if (after.starts_with(' ')) after.remove_prefix(1);
  if (before.ends_with(' ')) before.remove_suffix(1);
  if (after.starts_with("月") || after.starts_with("日") || after.starts_with("号")) return true;
  return std::ranges::any_of(months, [&](std::string_view month) {
    return before.ends_with(month) || before.ends_with(month.substr(0, 3)) || starts_with_word(after, month) ||
           starts_with_word(after, month.substr(0, 3));
  });
}

bool is_quantity(std::string_view text, const Numeral& numeral) {
  const std::string_view before = text.substr(0, numeral.begin);
  const std::string_view after = text.substr(numeral.end);
  const bool is_short = numeral.end - numeral.begin <= 2;
  // A currency's code may touch its amount.
  const bool in_name = !before.empty() && (is_ascii_letter(before.back()) || before.back() == '_') &&
                       std::ranges::none_of(std::array{"USD", "EUR", "GBP", "CNY", "RMB", "JPY"},
                                            [&](const char* code) { return before.ends_with(code); });
  if (in_name || after.starts_with('_') || before.ends_with("第")) return false;
  if (std::ranges::any_of(std::array{"st", "nd", "rd", "th"},
                          [&](const char* ending) { return starts_with_word(after, ending); })) {
    return false;
  }
  if (!is_short) return true;
  const std::size_t indent = before.find_last_not_of(' ');
  const bool starts_line = indent == std::string_view::npos || before[indent] == '\n';
  // "42. That is all" is no list.
  if (starts_line && (after.starts_with(". ") || after.starts_with(") ") || after.starts_with("、")) &&
      (numeral.readings[0].value == 1 || text.starts_with('1') || before.contains("\n1"))) {
    return false;
  }
  return numeral.readings[0].value > 31 || !is_day_or_month(before, after);
}

}  // namespace

std::vector<Numeral> find_numerals(std::string_view text) {
  std::vector<Numeral> numerals;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    if (!is_ascii_digit(rest[0])) {
      ++at;
    } else if (starts_like(rest, "0000-00-00")) {
      numerals.push_back({.begin = at, .end = at + 10, .date = std::string(rest.substr(0, 10))});
      at += 10;
    } else if (starts_like(rest, "00:00") || starts_like(rest, "0:00")) {
      at += leading_digits(rest);
      while (starts_like(text.substr(at), ":00")) at += 3;
    } else {
      Numeral numeral{.begin = at};
      read_digits(text, numeral);
      read_unit(text, numeral);
      const bool has_month = starts_like(rest, "0000-00") && leading_digits(rest.substr(5)) == 2;
      at = has_month ? at + 7 : numeral.end;
      if (is_quantity(text, numeral)) numerals.push_back(std::move(numeral));
    }
  }
  return numerals;
}

}  // namespace sqlscout::host
