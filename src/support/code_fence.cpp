#include "support/code_fence.hpp"

#include <algorithm>
#include <string>

#include "support/text.hpp"

namespace sqlscout {

std::optional<std::string_view> after_sql_label(std::string_view block) {
  const std::string_view label(block.begin(), std::ranges::find_if_not(block, is_ascii_letter));
  const std::string_view rest = block.substr(label.size());
  if (rest.starts_with('_') || (!rest.empty() && is_ascii_digit(rest.front()))) return std::nullopt;
  // Models name the dialect that they were trained on, whichever they write.
  for (const std::string_view known : {"sql", "mysql", "mariadb", "sqlite", "postgres", "postgresql", "tsql"}) {
    if (equal_ignoring_case(label, known)) return trim(rest);
  }
  return std::nullopt;
}

std::string_view without_code_fence(std::string_view text) {
  // No statement starts with a backtick, so any run of them opens a fence.
  const std::string_view fence = text.substr(0, text.find_first_not_of(text.starts_with("~~~") ? '~' : '`'));
  if (fence.empty()) return text;
  text.remove_prefix(fence.size());
  if (text.ends_with(fence)) {
    text.remove_suffix(fence.size());
  } else if (const std::string closing = '\n' + std::string(fence);
             fence.size() >= 3 && text.find(closing) == text.rfind(closing)) {
    text = text.substr(0, text.find(closing));
  }
  text = trim(text);
  return after_sql_label(text).value_or(text);
}

}  // namespace sqlscout
