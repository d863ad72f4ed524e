#include "host/briefing.hpp"

#include <utility>

#include "host/json.hpp"
#include "host/query_result.hpp"
#include "host/sql_blocks.hpp"

namespace sqlscout::host {
namespace {

// Small models have little room, and the others can search again.
constexpr std::size_t tables_searched = 5;
// Up to this many, describing every table costs less than a wrong guess.
constexpr std::size_t tables_described_blindly = 12;

std::vector<std::string> table_names(const Json& reply) {
  std::vector<std::string> names;
  for (const Json& table : list_member(reply, "tables")) names.push_back(text_member(table, "name"));
  return names;
}

}  // namespace

std::vector<ToolCall> Briefing::opening_calls(const std::string& question) {
  return {{.name = list_tool, .arguments = json_line({{"format", "json"}})},
          {.name = search_tool,
           .arguments = json_line({{"query", question}, {"limit", tables_searched}, {"format", "json"}})}};
}

std::vector<ToolCall> Briefing::advance(std::span<const ToolReply> replies) {
  if (std::exchange(searched_, true)) {
    schema_ = replies.front().text;
    return {};
  }
  if (replies[0].is_error) {
    failure_ = read_failure(replies[0]).message;
    return {};
  }
  const Json listing = parse_json(replies[0].text);
  server_ = {text_member(listing, "version"), text_member(listing, "now"), text_member(listing, "time_zone")};
  listed_ = table_names(listing);

  const Json search = parse_json(replies[1].text);
  for (const Json& table : list_member(search, "tables")) {
    described_.insert(text_member(table, "name"));
    schema_ += text_member(table, "ddl");
  }
  if (!schema_.empty()) return {};
  if (!listed_.empty() && listed_.size() <= tables_described_blindly) return {describe(listed_)};
  return {{.name = list_tool, .arguments = "{}"}};
}

std::optional<ToolCall> Briefing::describe_tables_in(const std::string& sql) {
  std::vector<std::string> unseen;
  for (const std::string& table : listed_) {
    if (!described_.contains(table) && mentions_name(sql, table.substr(table.find('.') + 1))) unseen.push_back(table);
  }
  return unseen.empty() ? std::nullopt : std::optional(describe(unseen));
}

ToolCall Briefing::describe(const std::vector<std::string>& tables) {
  described_.insert(tables.begin(), tables.end());
  return {.name = schema_tool, .arguments = json_line({{"table_names", tables}})};
}

}  // namespace sqlscout::host
