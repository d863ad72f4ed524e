// The mcp.json files of desktop assistants and editors.
#pragma once

#include <string>
#include <vector>

#include "support/process.hpp"

namespace sqlscout::host {

struct ServerEntry {
  std::string name;
  Command command;
};

// The file's enabled stdio servers, in its order; at least one. They are under "mcpServers", or VS Code's "servers".
std::vector<ServerEntry> read_mcp_config(const std::string& path);

}  // namespace sqlscout::host
