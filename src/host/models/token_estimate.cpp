#include "host/models/token_estimate.hpp"

#include "support/text.hpp"

namespace sqlscout::host {

// In quarters of a token. Words are cheap; the digits and punctuation of SQL and rows, and Chinese, are not.
std::size_t estimate_tokens(std::string_view text) {
  std::size_t quarters = 0;
  while (!text.empty()) {
    const char first = text.front();
    take_character(text);
    if (is_ascii_letter(first) || first == ' ') {
      quarters += 1;
    } else {
      quarters += is_ascii(first) ? 3U : 4U;
    }
  }
  return (quarters + 3) / 4;
}

std::size_t estimate_tokens(std::span<const Message> messages, std::span<const Tool> tools) {
  constexpr std::size_t framing = 4;
  std::size_t tokens = 0;
  for (const Message& message : messages) {
    tokens += framing + estimate_tokens(message.text);
    for (const ToolCall& call : message.calls) {
      tokens += framing + estimate_tokens(call.name) + estimate_tokens(call.arguments);
    }
  }
  for (const Tool& tool : tools) {
    tokens +=
        framing + estimate_tokens(tool.name) + estimate_tokens(tool.description) + estimate_tokens(tool.input_schema);
  }
  return tokens;
}

}  // namespace sqlscout::host
