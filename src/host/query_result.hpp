// sqlscout's tools as the host knows them: their names, and the JSON form of their replies.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/messages.hpp"
#include "support/error.hpp"

namespace sqlscout::host {

inline constexpr const char* list_tool = "list_tables";
inline constexpr const char* schema_tool = "get_table_schema";
inline constexpr const char* search_tool = "search_schema_docs";
inline constexpr const char* validate_tool = "valid_sql";
inline constexpr const char* execute_tool = "execute_readonly_sql";

// Whether `tool` is sqlscout's tool of that name. Another server's namesake has no JSON form.
bool is_sqlscout_tool(const Tool& tool, std::string_view own_name);
bool is_sqlscout_tool(const Tool& tool);
// Whether one server offers all five under their own names.
bool has_sqlscout_tools(std::span<const Tool> tools);

struct QueryResult {
  using Row = std::vector<std::optional<std::string>>;  // Unset for NULL.

  std::string sql;
  std::vector<std::string> columns;
  std::vector<Row> rows;
  std::vector<std::string> warnings;
  std::vector<std::string> notices;
  bool truncated = false;
};

// Unset unless the reply holds rows.
std::optional<QueryResult> read_query_result(const std::string& sql, const ToolReply& reply);

// No rows, or nothing but NULL.
bool is_blank(const QueryResult& result);
// One row of nothing but 0 and NULL, as an aggregate over no rows gives.
bool counts_nothing(const QueryResult& result);

struct ToolFailure {
  std::string message;
  ErrorKind kind = ErrorKind::invalid_query;

  // No other query would fare better: the database is down, say.
  [[nodiscard]] bool is_beyond_repair() const {
    return kind == ErrorKind::connection || kind == ErrorKind::configuration;
  }
  [[nodiscard]] bool has_near_match() const { return message.contains("Nearest"); }
  // The table or column that does not exist and has no near match, if that is the failure.
  [[nodiscard]] std::string unknown_name() const;
};

ToolFailure read_failure(const ToolReply& reply);

}  // namespace sqlscout::host
