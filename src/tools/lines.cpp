#include "tools/lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "support/text.hpp"

namespace sqlscout::tools {

void append_one_line(std::string& out, std::string_view text) {
  const auto is_printable_ascii = [](char c) { return c >= ' ' && c <= '~'; };
  while (true) {
    const auto plain = static_cast<std::size_t>(std::ranges::find_if_not(text, is_printable_ascii) - text.begin());
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) return;
    const std::string_view before = text;
    const char32_t character = take_character(text);
    if (character == U'\n') {
      out += "\\n";
    } else if (character == U'\r') {
      out += "\\r";
    } else if (is_control(character)) {
      fmt::format_to(std::back_inserter(out), "\\u{:04x}", static_cast<unsigned>(character));
    } else {
      out += character == U'\uFFFD' ? "\uFFFD" : before.substr(0, before.size() - text.size());
    }
  }
}

std::string shortened(std::string_view text, std::size_t bytes) {
  constexpr std::string_view ellipsis = "…";
  if (text.size() <= bytes) return std::string(text);
  if (bytes < ellipsis.size()) return {};
  return std::string(utf8_prefix(text, bytes - ellipsis.size())).append(ellipsis);
}

std::string reworded(std::string_view message) {
  // Whole phrases, so that a name or a value that the message quotes stays as it is.
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 6> phrases{{
      {"Truncated incorrect", "Incorrect"},
      {"Data truncated", "Data cut"},
      {" - truncated", " - cut"},
      {" was truncated", " was cut"},
      {" been truncated", " been cut"},
      {" be truncated", " be cut"},
  }};
  std::string text(message);
  for (const auto& [theirs, ours] : phrases) {
    if (const auto found = text.find(theirs); found != std::string::npos) text.replace(found, theirs.size(), ours);
  }
  return text;
}

void append_comment_line(std::string& out, std::string_view text) {
  append_one_line(out.append("-- "), text);
  out += '\n';
}

}  // namespace sqlscout::tools
