// Keeps a conversation small enough to send with every question.
#pragma once

#include <cstddef>
#include <string>

#include "host/answer.hpp"
#include "host/conversation.hpp"

namespace sqlscout::host {

// Adds an exchange, unless the question failed, and compacts the conversation when it has grown long.
void remember(Conversation& conversation, const std::string& question, const Answer& answer);

// Folds the oldest exchanges into the summary until all fits `bytes`. The last exchange is always kept.
void compact(Conversation& conversation, std::size_t bytes);

}  // namespace sqlscout::host
