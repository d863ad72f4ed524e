#pragma once

#include <unistd.h>

#include <array>

#include "harness/scratch_file.hpp"
#include "harness/stand_in_model.hpp"
#include "support/process.hpp"

namespace sqlscout::test {

// One run of a subcommand that asks a model. `launcher` goes in front of the program.
struct Asking {
  Asking(const StandInModel& model, std::map<std::string, std::string> environment, std::vector<std::string> arguments,
         const std::string& subcommand = "ask", const std::vector<std::string>& launcher = {})
      : process([&] {
          environment.merge(model.environment());
          arguments.insert(arguments.begin(), {SQLSCOUT_BUILD_DIR "/sqlscout", subcommand});
          arguments.insert(arguments.begin(), launcher.begin(), launcher.end());
          return Command{arguments, environment, steps.path(), true};
        }()) {}

  // Reads stdout until `text` has come once more, or to its end.
  bool read_until(std::string_view text = {}) {
    std::array<char, 4096> buffer{};
    while (text.empty() || answer.find(text, seen) == std::string::npos) {
      const ssize_t size = ::read(process.output(), buffer.data(), buffer.size());
      if (size <= 0) return false;
      answer.append(buffer.data(), static_cast<std::size_t>(size));
    }
    seen = answer.find(text, seen) + text.size();
    return true;
  }

  int finish() {
    read_until();
    return process.wait(std::chrono::seconds(30)).value();
  }

  ScratchFile steps;
  Process process;
  std::string answer;
  std::size_t seen = 0;
};

}  // namespace sqlscout::test
