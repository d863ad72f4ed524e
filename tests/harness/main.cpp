#define CATCH_CONFIG_RUNNER
#include "harness/catch.hpp"

#include <csignal>

int main(int argc, char** argv) {
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  return Catch::Session().run(argc, argv);
}
