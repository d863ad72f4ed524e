// Tool calls as local models write them in plain text, when their server does not pick them out.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "host/messages.hpp"

namespace sqlscout::host {

inline constexpr std::string_view written_call_opening = "<tool_call>";

// Moves calls from the message's text to its calls. Those in backticks, and those copied from what the model was
// `sent` by a user or a tool, are quotations and stay text.
void take_written_calls(Message& message, std::span<const Message> sent, std::span<const Tool> tools);

// The other way: a message's text followed by its calls, and a tool's reply as those models know it.
std::string with_written_calls(const Message& message);
std::string written_result(const Message& message);

}  // namespace sqlscout::host
