#include "host/attachments/cell_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "support/text.hpp"

namespace sqlscout::host {
namespace {

// The first section of a format, in lower case, without literal text, colours and locales. "[h]" becomes "[".
std::string format_symbols(std::string_view code) {
  std::string symbols;
  for (std::size_t i = 0; i < code.size() && code[i] != ';'; ++i) {
    const char c = code[i];
    if (c == '\\' || c == '_' || c == '*') {
      ++i;
    } else if (c == '"' || c == '[') {
      const std::size_t end = std::min(code.find(c == '"' ? '"' : ']', i + 1), code.size());
      const std::string_view inside = code.substr(i + 1, end - i - 1);
      if (c == '[' && !inside.empty() && inside.find_first_not_of("hHmMsS") == std::string_view::npos) symbols += '[';
      i = end;
    } else {
      symbols += ascii_lower(c);
    }
  }
  return symbols;
}

std::string plain_decimal(double number) {
  const std::string scientific = fmt::format("{:.14e}", std::abs(number));
  const int exponent = std::stoi(scientific.substr(17));
  if (std::abs(exponent) > 30) return fmt::format("{:.15g}", number);
  std::string digits = scientific.substr(0, 1) + scientific.substr(2, 14);
  if (exponent < 0) digits.insert(0, static_cast<std::size_t>(-exponent), '0');
  const auto whole_digits = static_cast<std::size_t>(std::max(exponent, 0)) + 1;
  digits.resize(std::max(digits.find_last_not_of('0') + 1, whole_digits), '0');
  if (digits.size() > whole_digits) digits.insert(whole_digits, ".");
  return (number < 0 ? "-" : "") + digits;
}

std::string clock_text(std::int64_t milliseconds) {
  const std::int64_t seconds = milliseconds / 1000;
  std::string text = fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  return milliseconds % 1000 == 0 ? text : fmt::format("{}.{:03}", text, milliseconds % 1000);
}

std::string date_text(std::int64_t serial, bool from_1904) {
  using namespace std::chrono;
  // The 1900 system counts a 29 February 1900, which never was.
  if (!from_1904 && serial == 60) return "1900-02-29";
  const sys_days epoch = from_1904 ? 1904y / January / 1 : 1899y / December / (serial < 60 ? 31 : 30);
  const year_month_day date = epoch + days(serial);
  return fmt::format("{:04}-{:02}-{:02}", int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
}

}  // namespace

// ECMA-376, 18.8.30. Those from 27 to 36 and from 50 to 58 are for Chinese, Japanese and Korean.
CellFormat built_in_format(unsigned id) {
  using enum CellFormat::Kind;
  const auto among = [&](unsigned first, unsigned last) { return id >= first && id <= last; };
  if (among(9, 10)) return {percent};
  if (id == 46) return {duration};
  if (among(18, 21) || among(32, 35) || among(45, 47) || among(55, 56)) return {time};
  return {among(14, 22) || among(27, 36) || among(50, 58) ? date : number};
}

CellFormat custom_format(std::string_view code) {
  using enum CellFormat::Kind;
  const std::string symbols = format_symbols(code);
  const auto has_any = [&](std::string_view letters) { return symbols.find_first_of(letters) != std::string::npos; };
  if (symbols.contains("general") || symbols.contains("standard")) return {};
  if (has_any("[")) return {duration};
  if (has_any("yd")) return {date};
  if (has_any("hs")) return {time};
  if (has_any("m")) return {date};
  if (has_any("%")) return {percent};
  return {number, symbols.size() < 64 && symbols.find_first_not_of('0') == std::string::npos ? symbols.size() : 0};
}

std::string formatted_number(std::string_view stored, CellFormat format, bool from_1904) {
  using enum CellFormat::Kind;
  constexpr std::int64_t day = 86'400'000;
  constexpr double year_10000 = 2'958'466;
  const auto value = parse_number<double>(stored);
  if (!value || !std::isfinite(*value * 100)) return std::string(stored);
  if (format.kind == percent) return plain_decimal(*value * 100) + "%";
  if (format.kind == number || std::abs(*value) >= year_10000 || (*value < 0 && format.kind != duration)) {
    // Programs other than spreadsheets write all the digits of a long id.
    std::string text = std::ranges::all_of(stored.substr(*value < 0 ? 1 : 0), is_ascii_digit) ? std::string(stored)
                                                                                              : plain_decimal(*value);
    if (std::ranges::all_of(text, is_ascii_digit))
      text.insert(0, std::max(format.least_digits, text.size()) - text.size(), '0');
    return text;
  }
  const std::int64_t milliseconds = std::llround(std::abs(*value) * day);
  if (format.kind == duration || (format.kind == time && milliseconds < day)) {
    return (*value < 0 ? "-" : "") + clock_text(milliseconds);
  }
  const std::string calendar_day = date_text(milliseconds / day, from_1904);
  return milliseconds % day == 0 ? calendar_day : calendar_day + " " + clock_text(milliseconds % day);
}

}  // namespace sqlscout::host
