// Text from a database, a model or a server, on its way to a terminal.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace sqlscout {

// Spells out what a terminal would obey or reorder by (ESC as \x1b, U+202E as \u202e). Line ends and tabs stay.
std::string terminal_text(std::string_view text);
// The same for one line: line ends and tabs become \n, \r and \t.
std::string terminal_line(std::string_view text);

// The columns that a line takes: two for a Chinese character or an emoji, none for a combining mark.
std::size_t display_width(std::string_view line);

}  // namespace sqlscout
