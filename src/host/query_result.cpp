#include "host/query_result.hpp"

#include <algorithm>
#include <array>

#include "host/json.hpp"
#include "support/error.hpp"

namespace sqlscout::host {
namespace {

std::string plain_text(const Json& value) { return value.is_string() ? value.get<std::string>() : json_line(value); }

std::vector<std::string> remarks(const Json& reply, const std::string& key) {
  std::vector<std::string> texts;
  for (const Json& remark : list_member(reply, key)) {
    texts.push_back(plain_text(remark));
  }
  return texts;
}

}  // namespace

bool is_sqlscout_tool(const Tool& tool, std::string_view own_name) {
  return tool.own_name == own_name && member(parse_json(tool.input_schema), "properties").contains("format");
}

bool has_sqlscout_tools(std::span<const Tool> tools) {
  return std::ranges::all_of(
      std::array{list_tool, schema_tool, search_tool, validate_tool, execute_tool}, [&](const char* name) {
        return std::ranges::any_of(tools,
                                   [&](const Tool& tool) { return tool.name == name && is_sqlscout_tool(tool, name); });
      });
}

std::optional<QueryResult> read_query_result(const std::string& sql, const ToolReply& reply) {
  const Json json = parse_json(reply.text);
  if (reply.is_error || !member(json, "rows").is_array()) return std::nullopt;
  QueryResult result{.sql = sql,
                     .warnings = remarks(json, "warnings"),
                     .notices = remarks(json, "notices"),
                     .truncated = member(json, "truncated") == true};
  if (json.contains("rest")) result.notices.push_back("truncated: " + text_member(json, "rest"));
  for (const Json& column : list_member(json, "columns")) result.columns.push_back(text_member(column, "name"));
  for (const Json& cells : list_member(json, "rows")) {
    QueryResult::Row& row = result.rows.emplace_back();
    for (const Json& cell : cells) row.push_back(cell.is_null() ? std::nullopt : std::optional(plain_text(cell)));
    row.resize(result.columns.size());
  }
  return result;
}

ToolFailure read_failure(const ToolReply& reply) {
  const Json json = parse_json(reply.text);
  const Json& error = member(json, "error");
  if (!error.contains("message")) return {reply.text};
  const std::string kind = text_member(error, "kind");
  return {text_member(error, "message"),
          kind == name_of(ErrorKind::connection) || kind == name_of(ErrorKind::configuration)};
}

}  // namespace sqlscout::host
