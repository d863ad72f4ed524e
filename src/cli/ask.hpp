// A question put to the assistant, with its steps on stderr, for the commands that people watch.
#pragma once

#include <stop_token>
#include <string>

#include "cli/assistant.hpp"
#include "support/process.hpp"

namespace sqlscout::cli {

host::Answer answer_with_steps(Assistant& assistant, const host::Request& request, const std::stop_token& stop);

// On stdout, or the reason on stderr if it failed.
void print_answer(const host::Answer& answer);

// Starts `server` and prints the answer. Throws Error when there is none, as when settings.model.name is empty.
void answer_question(const std::string& question, const Settings& settings, const Command& server,
                     const std::stop_token& stop = {});

}  // namespace sqlscout::cli
