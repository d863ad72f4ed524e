// The two streams of a command. The text must already be safe for a terminal.
#pragma once

#include <string_view>

namespace sqlscout::cli {

// To stdout, at once. Fails if it cannot be written.
void print_result(std::string_view text);
// To stderr.
void print_progress(std::string_view text);
// To stderr, as main reports an error. This one makes its text safe.
void print_problem(std::string_view message);

}  // namespace sqlscout::cli
