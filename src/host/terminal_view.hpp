// Answers and steps as a person reads them in a terminal. All that is returned is safe to print.
#pragma once

#include <string>

#include "host/agent.hpp"

namespace sqlscout::host {

// The model's words, then each query with its rows, warnings and truncation.
std::string render_answer(const Answer& answer);

// One line each, without its end. A reply that has nothing to tell gives none.
std::string render_call(const ToolCall& call);
std::string render_reply(const ToolReply& reply);

}  // namespace sqlscout::host
