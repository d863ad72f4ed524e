// What the host looks up on the model's behalf, so that a model without tool calls has a schema to write SQL for.
// Like the loop that it serves, it does no I/O: it names calls and is given their replies.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "host/messages.hpp"

namespace sqlscout::host {

struct ServerFacts {
  std::string version;
  std::string now;
  std::string time_zone;
};

class Briefing {
 public:
  static std::vector<ToolCall> opening_calls(const std::string& question);
  // Takes the replies to the last calls, and names the next. None when the briefing is complete.
  std::vector<ToolCall> advance(std::span<const ToolReply> replies);

  // A call that describes the listed tables which `sql` names and the model has not been shown.
  std::optional<ToolCall> describe_tables_in(const std::string& sql);

  [[nodiscard]] const ServerFacts& server() const { return server_; }
  [[nodiscard]] const std::string& schema() const { return schema_; }
  // Why the database cannot be used at all, if it cannot.
  [[nodiscard]] const std::string& failure() const { return failure_; }

 private:
  ToolCall describe(const std::vector<std::string>& tables);

  bool searched_ = false;
  ServerFacts server_;
  std::string schema_;
  std::string failure_;
  std::vector<std::string> listed_;
  std::set<std::string> described_;
};

}  // namespace sqlscout::host
