#pragma once

#include <unistd.h>

#include <filesystem>

#include "harness/wire.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/settings_loader.hpp"

namespace sqlscout::test {

// The built program, running `serve` with the given variables and none of the developer's own.
struct ServedProgram {
  explicit ServedProgram(NamedValues variables, const std::vector<std::string>& flags = {})
      : process(command(std::move(variables), flags)) {}
  ~ServedProgram() { std::filesystem::remove(log_file); }

  nlohmann::json query(const std::string& sql) {
    wire.call(0, "execute_readonly_sql", {{"sql", sql}});
    return wire.read();
  }
  std::optional<int> exit_code() { return process.wait(std::chrono::seconds(10)); }
  [[nodiscard]] std::string log() const { return read_text_file(log_file); }

  [[nodiscard]] Command command(NamedValues variables, const std::vector<std::string>& flags) const {
    variables.merge(settings_as_environment({}));
    std::vector<std::string> arguments = {SQLSCOUT_BUILD_DIR "/sqlscout", "serve"};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    return {.arguments = arguments, .environment = std::move(variables), .log_file = log_file, .piped = true};
  }

  std::string log_file =
      std::filesystem::temp_directory_path() / fmt::format("sqlscout-serve-{}-{}.log", ::getpid(), ++count);
  Process process;
  Wire wire{process.input(), process.output()};
  static inline int count = 0;
};

}  // namespace sqlscout::test
