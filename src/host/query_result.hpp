// sqlscout's tools as the host knows them: their names, and the JSON form of their replies.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/messages.hpp"

namespace sqlscout::host {

inline constexpr const char* list_tool = "list_tables";
inline constexpr const char* schema_tool = "get_table_schema";
inline constexpr const char* search_tool = "search_schema_docs";
inline constexpr const char* validate_tool = "valid_sql";
inline constexpr const char* execute_tool = "execute_readonly_sql";

// Whether `tool` is sqlscout's tool of that name. Another server's namesake has no JSON form.
bool is_sqlscout_tool(const Tool& tool, std::string_view own_name);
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

struct ToolFailure {
  std::string message;
  bool beyond_repair = false;  // No other query would fare better: the database is down, say.
};

ToolFailure read_failure(const ToolReply& reply);

}  // namespace sqlscout::host
