#pragma once

#include "harness/scratch_file.hpp"
#include "support/process.hpp"
#include "support/settings_loader.hpp"

namespace sqlscout::test {

// The built program, run to its end with the given variables and none of the developer's own.
struct ProgramRun {
  ProgramRun(std::vector<std::string> arguments, NamedValues variables) {
    const ScratchFile log;
    arguments.insert(arguments.begin(), SQLSCOUT_BUILD_DIR "/sqlscout");
    variables.merge(settings_as_environment({}));
    exit_code =
        Process({std::move(arguments), std::move(variables), log.path()}).wait(std::chrono::minutes(1)).value_or(-1);
    output = log.text();
  }

  int exit_code = -1;
  std::string output;  // With stderr.
};

}  // namespace sqlscout::test
