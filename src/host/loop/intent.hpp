// What a model means by a reply in plain text. One without tool calls says it by a fenced block or a leading label,
// which prompts/host/ teaches.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/messages.hpp"

namespace sqlscout::host {

enum class Label : std::uint8_t { none, search, clarify, missing, chat, hard };

struct Intent {
  Label label = Label::none;
  std::string words;  // Without the label and the queries. For a search, the keywords.
  std::vector<std::string> queries;
  std::optional<ToolCall> call;  // From a ```tool block.
};

// Unless `finds_sql`, a fenced query stays among the words.
Intent read_intent(std::string_view text, bool cut_short, bool finds_sql);

// The words from the first line that has a closing label, for a model that explains itself before it.
std::optional<Intent> read_late_label(std::string_view words);

// What follows "LABEL:", if the text starts so.
std::optional<std::string_view> after_label(std::string_view text, std::string_view label);

// A reviewer's reason, if its verdict is against the query.
std::optional<std::string> objection_in(std::string_view verdict);

// Whether the words end in a question, and state no figure before it.
bool is_question_back(std::string_view words);
bool is_greeting(std::string_view question);
bool asks_for_chart(std::string_view question);

}  // namespace sqlscout::host
