#include "tools/values/collation.hpp"

#include <algorithm>

#include "schema_index/words.hpp"
#include "support/text.hpp"

namespace sqlscout::tools::values {
namespace {

// Accented letters (ü may be u, ue or y), kana and emoji, each of which equals another in some collations.
bool is_disputed(char32_t character) {
  return character < U' ' || (character >= 0x80 && character < 0x250) || (character >= 0x3040 && character < 0x3100) ||
         character > 0xFFFF;
}

// Without case and width, and with a wildcard for what is disputed.
std::string loose_form(std::string_view text) {
  std::string form;
  while (!text.empty()) {
    const auto* const start = text.begin();
    const bool disputed = is_disputed(take_character(text));
    form += disputed ? "*" : schema_index::folded({start, text.begin()});
  }
  return form;
}

}  // namespace

bool may_be_among(std::string_view literal, std::span<const std::string> values, std::string_view collation) {
  const bool pads = !collation.contains("_0900_") && !collation.contains("_nopad_");
  const auto unpadded = [&](std::string_view text) {
    return pads ? text.substr(0, text.find_last_not_of(' ') + 1) : text;
  };
  literal = unpadded(literal);
  if (std::ranges::any_of(values, [&](std::string_view value) { return unpadded(value) == literal; })) return true;
  if (collation.ends_with("_bin")) return false;
  const auto is_plain = [](std::string_view text) { return std::ranges::all_of(text, is_ascii); };
  const std::string wanted = loose_form(literal);
  return std::ranges::any_of(values, [&](std::string_view value) {
    value = unpadded(value);
    if (is_plain(value) && is_plain(literal)) return !collation.contains("_cs") && equal_ignoring_case(value, literal);
    const std::string stored = loose_form(value);
    return matches_pattern(stored, wanted) || matches_pattern(wanted, stored);
  });
}

}  // namespace sqlscout::tools::values
