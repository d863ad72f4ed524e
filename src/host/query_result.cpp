#include "host/query_result.hpp"

#include <algorithm>
#include <array>

#include "host/json.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

constexpr std::array sqlscout_tools{list_tool, schema_tool, search_tool, validate_tool, execute_tool};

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

bool is_sqlscout_tool(const Tool& tool) {
  return std::ranges::any_of(sqlscout_tools, [&](const char* name) { return is_sqlscout_tool(tool, name); });
}

bool has_sqlscout_tools(std::span<const Tool> tools) {
  return std::ranges::all_of(sqlscout_tools, [&](const char* name) {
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

bool is_blank(const QueryResult& result) {
  return std::ranges::all_of(result.rows, [](const QueryResult::Row& row) {
    return std::ranges::none_of(row, [](const auto& cell) { return cell.has_value(); });
  });
}

bool counts_nothing(const QueryResult& result) {
  return result.rows.size() == 1 && std::ranges::all_of(result.rows.front(), [](const auto& cell) {
           return !cell || parse_number<double>(*cell) == 0.0;
         });
}

std::string ToolFailure::unknown_name() const {
  if ((kind != ErrorKind::unknown_table && kind != ErrorKind::unknown_column) || has_near_match()) return {};
  const std::vector<std::string> words = split(message, ' ');
  const auto noun = std::ranges::find(words, kind == ErrorKind::unknown_table ? "table" : "column");
  if (words.end() - noun < 2) return {};
  const std::string_view name = std::string_view(noun[1]).substr(0, noun[1].find_last_not_of(".,") + 1);
  return std::string(name.substr(name.rfind('.') + 1));
}

ToolFailure read_failure(const ToolReply& reply) {
  const Json json = parse_json(reply.text);
  const Json& error = member(json, "error");
  if (!error.contains("message")) return {reply.text};
  ToolFailure failure{text_member(error, "message")};
  for (int number = 0; number <= static_cast<int>(ErrorKind::internal); ++number) {
    const auto kind = static_cast<ErrorKind>(number);
    if (text_member(error, "kind") == name_of(kind)) failure.kind = kind;
  }
  return failure;
}

}  // namespace sqlscout::host
