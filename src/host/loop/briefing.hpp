// What the host looks up on the model's behalf, and what the model has been shown of the schema.
// Like the loop that it serves, it does no I/O: it names calls and is given their replies.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "host/answer.hpp"
#include "host/request.hpp"

namespace sqlscout::host {

struct ServerFacts {
  std::string version;
  std::string sql_mode;
  std::string now;
  std::string time_zone;
  std::string default_database;
  std::vector<std::string> databases;
};

ToolCall search_call(std::string_view words);

class Briefing {
 public:
  std::vector<ToolCall> opening_calls(const Request& request);
  // Takes the replies to the last calls, and names the next. None when the briefing is complete.
  std::vector<ToolCall> advance(std::span<const ToolReply> replies);

  // The JSON reply of a search or a description as text, without the tables and notes that were shown before.
  std::string take_news(const ToolReply& reply);
  // Calls for the tables that `sql` names and the model has not seen, and for a name that does not exist.
  [[nodiscard]] std::vector<ToolCall> lookups_after(const std::string& sql, const ToolFailure& failure) const;

  // `name` may leave out the database. Null unless the table was shown.
  [[nodiscard]] const TableUsed* find(const std::string& name) const;
  [[nodiscard]] const std::vector<TableUsed>& shown() const { return shown_; }
  // All that take_news has returned.
  [[nodiscard]] const std::string& all_shown() const { return all_shown_; }
  [[nodiscard]] const ServerFacts& server() const { return server_; }
  // The tables to start with.
  [[nodiscard]] const std::string& schema() const { return schema_; }
  // Whether the opening search probably missed the question's tables.
  [[nodiscard]] bool is_weak() const { return weak_; }
  // Why the database cannot be used at all, if it cannot.
  [[nodiscard]] const std::optional<ToolFailure>& failure() const { return failure_; }

 private:
  bool searched_ = false;
  bool weak_ = false;
  ServerFacts server_;
  std::string schema_;
  std::string all_shown_;
  std::optional<ToolFailure> failure_;
  std::vector<TableUsed> shown_;
  std::set<std::string> said_;
};

}  // namespace sqlscout::host
