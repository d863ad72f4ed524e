// Rough token counts, for budgets and for servers that report none.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "host/messages.hpp"

namespace sqlscout::host {

std::size_t estimate_tokens(std::string_view text);
std::size_t estimate_tokens(std::span<const Message> messages, std::span<const Tool> tools = {});

}  // namespace sqlscout::host
