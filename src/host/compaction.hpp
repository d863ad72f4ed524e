// Keeps a conversation, and the messages of one question, small enough to send.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "host/answer.hpp"
#include "host/conversation.hpp"

namespace sqlscout::host {

// Adds an exchange, unless the question failed, and compacts the conversation when it has grown long.
void remember(Conversation& conversation, const std::string& question, const Answer& answer);

// Folds the oldest exchanges into the summary until all fits `bytes`. The last exchange is always kept.
void compact(Conversation& conversation, std::size_t bytes);

// Replaces the middle of the longest messages by `mark` until the request leaves a quarter of the context for the
// reply. What the system and the model said stays whole. False if nothing was cut. A context of 0 has no limit.
bool fit_context(std::vector<Message>& messages, std::span<const Tool> tools, std::size_t context_tokens,
                 const std::string& mark, std::size_t question_bytes);

}  // namespace sqlscout::host
