// Every call that only Linux has, so that a port has one file to replace.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <string>

namespace sqlscout::platform {

// The path of the running program.
std::string own_executable();

// Time since boot. Unlike steady_clock, it goes on while a laptop sleeps.
std::chrono::nanoseconds uptime();

// In a child, between fork and exec: it gets SIGTERM when `parent` dies, even by SIGKILL.
void end_with_parent(pid_t parent);

}  // namespace sqlscout::platform
