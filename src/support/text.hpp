// Small operations on UTF-8 text.
#pragma once

#include <charconv>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sqlscout {

constexpr bool is_ascii_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_ascii_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_ascii_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }
constexpr char ascii_upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - ('a' - 'A')) : c; }

std::string_view trim(std::string_view text);
// The trimmed parts between separators, without the empty ones.
std::vector<std::string> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);

// Lower case, one character for one, as MySQL compares names.
std::string to_lower(std::string_view text);
bool equal_ignoring_case(std::string_view left, std::string_view right);
// Whether all of `text` fits a pattern in which `*` stands for any run of characters.
bool matches_pattern(std::string_view pattern, std::string_view text);

bool is_valid_utf8(std::string_view text);
// Removes the first character from `text` and returns it; U+FFFD for bytes that are not UTF-8.
char32_t take_character(std::string_view& text);
std::size_t count_characters(std::string_view text);
// The longest start of `text` that fits `bytes` and ends between characters.
std::string_view utf8_prefix(std::string_view text, std::size_t bytes);

// The few candidates that `name` may have been meant as, likeliest first. Empty when none is close.
std::vector<std::string> nearest_names(std::string_view name, std::span<const std::string> candidates,
                                       std::size_t limit = 3);

// The number that all of `text` spells.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [stopped, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || stopped != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace sqlscout
