// The streams of a command. Unless a function says otherwise, the text must already be safe for a terminal.
#pragma once

#include <string>
#include <string_view>

namespace sqlscout::cli {

// To stdout, at once. Fails if it cannot be written.
void print_result(std::string_view text);
// The same for text of any kind: a pipe or a file gets it as it is, and a terminal gets it made safe.
void print_data(std::string_view text);
// To stderr.
void print_progress(std::string_view text);
// To stderr, as main reports an error. This one makes its text safe.
void print_problem(std::string_view message);

// The argument itself, or for "-" all of standard input.
std::string argument_or_input(const std::string& argument);

}  // namespace sqlscout::cli
