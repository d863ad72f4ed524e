#pragma once

#include <vector>

#include "server/service.hpp"
#include "support/prompts.hpp"

namespace sqlscout::tools {

// The prompts that clients offer to their users, one for each file of prompts/mcp/:
//
//   The description, on one line.
//   argument: Its description.
//   ---
//   The message, with {{argument}} in it.
std::vector<server::PromptDefinition> read_mcp_prompts(const Prompts& prompts);

}  // namespace sqlscout::tools
