// The demo without a model: the calls that one would make, sent over MCP and printed with their replies.
#pragma once

#include <stop_token>
#include <string_view>

#include "support/process.hpp"

namespace sqlscout::cli {

inline constexpr std::string_view demo_question = "Which five drugs earned the most in East China last month?";

// Starts `server`, which must serve the demo data. Fails if a call that should work does not, or the other way round.
void show_tool_tour(const Command& server, const std::stop_token& stop);

}  // namespace sqlscout::cli
