#include "cli/console.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <tuple>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/terminal.hpp"

namespace sqlscout::cli {

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) < text.size() || std::fflush(stdout) != 0) {
    fail(ErrorKind::internal, "Cannot write the answer: {}.", std::generic_category().message(errno));
  }
}

void print_data(std::string_view text) {
  static const bool is_terminal = ::isatty(STDOUT_FILENO) == 1;
  is_terminal ? print_result(terminal_text(text)) : print_result(text);
}

std::string argument_or_input(const std::string& argument) {
  return argument == "-" ? read_text_file("/dev/stdin") : argument;
}

void print_progress(std::string_view text) { std::ignore = std::fwrite(text.data(), 1, text.size(), stderr); }

void print_problem(std::string_view message) { print_progress("sqlscout: " + terminal_text(message) + "\n"); }

}  // namespace sqlscout::cli
