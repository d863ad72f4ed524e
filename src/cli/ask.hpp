// `sqlscout ask`: one question, answered by a model through MCP servers.
#pragma once

#include <stop_token>
#include <string>

#include "support/process.hpp"
#include "support/settings.hpp"

namespace sqlscout::cli {

// Starts `server` and prints the answer on stdout and the steps on stderr. Throws Error when there is no answer,
// as when settings.model.name is empty.
void answer_question(const std::string& question, const Settings& settings, const Command& server,
                     const std::stop_token& stop = {});

}  // namespace sqlscout::cli
