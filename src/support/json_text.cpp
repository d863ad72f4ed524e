#include "support/json_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "support/text.hpp"

namespace sqlscout {

void append_json_string(std::string& out, std::string_view text) {
  const auto is_plain = [](char c) { return is_ascii(c) && c >= ' ' && c != '"' && c != '\\'; };
  out += '"';
  while (true) {
    const auto plain = static_cast<std::size_t>(std::ranges::find_if_not(text, is_plain) - text.begin());
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) break;
    const std::string_view before = text;
    switch (const char32_t character = take_character(text)) {
      case U'"': out += "\\\""; break;
      case U'\\': out += "\\\\"; break;
      case U'\n': out += "\\n"; break;
      case U'\uFFFD': out += "\uFFFD"; break;
      default:
        // Some clients split their input at Unicode's line separators as well.
        if (character < U' ' || character == U'\u0085' || character == U'\u2028' || character == U'\u2029') {
          fmt::format_to(std::back_inserter(out), "\\u{:04x}", static_cast<unsigned>(character));
        } else {
          out += before.substr(0, before.size() - text.size());
        }
    }
  }
  out += '"';
}

}  // namespace sqlscout
