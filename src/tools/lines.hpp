// Keeps other people's text (names, comments, values, the server's messages) from forging lines of a reply.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace sqlscout::tools {

// Whether a reader or a terminal might take the character as more than text: a line break, an escape.
constexpr bool is_control(char32_t character) {
  return (character < U' ' && character != U'\t') || (character >= 0x7F && character < 0xA0) ||
         character == U'\u2028' || character == U'\u2029';
}

// Appends `text` with its control characters spelled out: \n, \r, \u001b.
void append_one_line(std::string& out, std::string_view text);

// `text`, or a start of it and an ellipsis, in at most `bytes`.
std::string shortened(std::string_view text, std::size_t bytes);

// A message of the server's without the word "truncated", which in a reply means that the reply was cut.
std::string reworded(std::string_view message);

// A whole line of SQL comment.
void append_comment_line(std::string& out, std::string_view text);

}  // namespace sqlscout::tools
