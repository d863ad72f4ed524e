// A call that a model wants, made fit to send.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "host/messages.hpp"
#include "support/prompts.hpp"

namespace sqlscout::host {

struct Attempt {
  ToolCall call;
  std::string sql;                 // Of a call to sqlscout that validates or runs it.
  bool runs = false;               // It is to return the rows of `sql`.
  bool reads_schema = false;       // A search or a description, on the first server.
  bool is_foreign = false;         // Not one of sqlscout's tools.
  bool on_first_server = false;    // Of sqlscout's, which is the one that the host itself calls.
  std::optional<ToolReply> reply;  // For the model. Set from the start if the call cannot be made.

  [[nodiscard]] bool has_query() const { return runs || !sql.empty(); }
};

ToolCall sql_call(const char* tool, const std::string& sql);

// `as_of` is the date to stand for today, if any.
Attempt prepare_attempt(ToolCall wanted, std::span<const Tool> tools, const std::string& as_of, const Prompts& prompts);

}  // namespace sqlscout::host
