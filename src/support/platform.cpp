#include "support/platform.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <filesystem>

namespace sqlscout::platform {

std::string own_executable() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::chrono::nanoseconds uptime() {
  timespec now{};
  ::clock_gettime(CLOCK_BOOTTIME, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

void end_with_parent(pid_t parent) {
  ::prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (::getppid() != parent) ::_exit(1);
}

}  // namespace sqlscout::platform
