#include "cli/console.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <tuple>

#include "support/error.hpp"
#include "support/terminal.hpp"

namespace sqlscout::cli {

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) < text.size() || std::fflush(stdout) != 0) {
    fail(ErrorKind::internal, "Cannot write the answer: {}.", std::generic_category().message(errno));
  }
}

void print_progress(std::string_view text) { std::ignore = std::fwrite(text.data(), 1, text.size(), stderr); }

void print_problem(std::string_view message) { print_progress("sqlscout: " + terminal_text(message) + "\n"); }

}  // namespace sqlscout::cli
