#define CATCH_CONFIG_RUNNER
#include "harness/catch.hpp"

#include <csignal>
#include <cstdlib>

int main(int argc, char** argv) {
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  // For the audit log, here and in every program that a test starts.
  ::setenv("XDG_STATE_HOME", SQLSCOUT_BUILD_DIR "/test-state", 1);
  return Catch::Session().run(argc, argv);
}
