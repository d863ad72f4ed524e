// MCP's stdio transport.
#pragma once

#include <chrono>

#include "server/service.hpp"

namespace sqlscout::server {

struct StdioOptions {
  int input = 0;  // Pipes, sockets, files and terminals all work. They are left open.
  int output = 1;
  std::chrono::milliseconds progress_interval = std::chrono::seconds(1);
};

// Serves one client. When its input ends, this answers the pending calls and returns.
// On SIGTERM, SIGINT, SIGHUP or a closed output it requests stop on every call, and returns when they have. If they
// take more than three seconds it ends the process instead, since they still use the service.
void serve_stdio(Service& service, const StdioOptions& options = {});

}  // namespace sqlscout::server
