#include "host/loop/briefing.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "host/json.hpp"
#include "host/loop/sql_outline.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

// Small models have little room, and the others can search again.
constexpr std::size_t tables_searched = 5;
// Up to this many, describing every table costs less than a wrong guess.
constexpr std::size_t tables_described_blindly = 12;
constexpr std::size_t tables_named_blindly = 100;
constexpr std::size_t longest_search = 1'000;

ToolCall describe_call(const std::vector<std::string>& tables) {
  return {.name = schema_tool, .arguments = json_line({{"table_names", tables}, {"format", "json"}})};
}

ServerFacts facts_in(const Json& listing) {
  ServerFacts facts{text_member(listing, "version"), text_member(listing, "sql_mode"), text_member(listing, "now"),
                    text_member(listing, "time_zone"), text_member(listing, "default_database")};
  for (const Json& name : list_member(listing, "databases")) facts.databases.push_back(plain_text(name));
  return facts;
}

// One line for each member, or for each item of a list. Whatever a server adds to its replies thus reaches the model.
std::vector<std::string> remarks_in(const Json& object, std::initializer_list<std::string_view> left_out) {
  std::vector<std::string> lines;
  for (const auto& [key, value] : object.items()) {
    if (value.is_boolean() || value.is_null() || std::ranges::find(left_out, key) != left_out.end()) continue;
    for (const Json& item : value.is_array() ? value : Json::array({value})) {
      lines.push_back(fmt::format("{}: {}\n", key, plain_text(item)));
    }
  }
  return lines;
}

}  // namespace

ToolCall search_call(std::string_view words) {
  return {.name = search_tool,
          .arguments = json_line(
              {{"query", utf8_prefix(words, longest_search)}, {"limit", tables_searched}, {"format", "json"}})};
}

std::vector<ToolCall> Briefing::opening_calls(const Request& request) {
  const std::vector<Exchange>& earlier = request.conversation.exchanges;
  // The reply to a question back means little without the question that led to it.
  const bool completes_last = !earlier.empty() && earlier.back().sql.empty();
  std::vector<ToolCall> calls{
      {.name = list_tool, .arguments = json_line({{"format", "json"}})},
      search_call(completes_last ? request.question + ' ' + earlier.back().question : request.question)};
  for (const Exchange& exchange : std::views::reverse(earlier)) {
    if (exchange.tables.empty()) continue;
    calls.push_back(describe_call(exchange.tables));
    break;
  }
  return calls;
}

std::vector<ToolCall> Briefing::advance(std::span<const ToolReply> replies) {
  if (std::exchange(searched_, true)) {
    schema_ += take_news(replies.front());
    return {};
  }
  if (replies[0].is_error) {
    failure_ = read_failure(replies[0]);
    return {};
  }
  const Json listing = parse_json(replies[0].text);
  server_ = facts_in(listing);
  if (replies.size() > 2) schema_ = take_news(replies[2]);
  const bool continues = !shown_.empty();
  schema_ += take_news(replies[1]);
  weak_ = !continues && (shown_.empty() || member(parse_json(replies[1].text), "weak") == true);
  if (!weak_) return {};

  std::vector<std::string> unseen;
  const Json& listed = list_member(listing, "tables");
  for (const Json& table : listed) {
    const std::string name = text_member(table, "name");
    if (unseen.size() < tables_named_blindly && find(name) == nullptr) unseen.push_back(name);
  }
  if (listed.size() <= tables_described_blindly && member(listing, "truncated") != true) {
    weak_ = false;
    return unseen.empty() ? std::vector<ToolCall>() : std::vector{describe_call(unseen)};
  }
  if (shown_.empty()) schema_ += join(unseen, ", ") + '\n';
  return {};
}

std::string Briefing::take_news(const ToolReply& reply) {
  if (reply.is_error) return {};
  const Json json = parse_json(reply.text);
  std::string news;
  const auto add = [&](const std::vector<std::string>& lines, const std::string& table) {
    for (const std::string& line : lines) {
      if (said_.insert(table + line).second) news += line;
    }
  };
  for (const Json& table : list_member(json, "tables")) {
    TableUsed found{text_member(table, "name"), text_member(table, "ddl")};
    if (found.ddl.empty()) {
      if (find(found.name) == nullptr) add({fmt::format("-- {}\n", found.name)}, {});
      continue;
    }
    if (find(found.name) == nullptr) {
      news.append(trim(found.ddl)) += '\n';
      shown_.push_back(found);
    }
    add(remarks_in(table, {"name", "ddl", "why"}), found.name);
  }
  if (json.is_object()) add(remarks_in(json, {"tables"}), {});
  all_shown_ += news;
  return news;
}

std::vector<ToolCall> Briefing::lookups_after(const std::string& sql, const ToolFailure& failure) const {
  std::vector<std::string> unseen;
  for (const NamedTable& table : outline_of(sql).tables) {
    if (find(table.name) == nullptr) unseen.push_back(table.name);
  }
  std::vector<ToolCall> calls;
  if (!unseen.empty()) calls.push_back(describe_call(unseen));
  if (const std::string name = failure.unknown_name(); !name.empty()) calls.push_back(search_call(name));
  return calls;
}

const TableUsed* Briefing::find(const std::string& name) const {
  const std::string in_default = server_.default_database + '.' + name;
  const auto found = std::ranges::find_if(shown_, [&](const TableUsed& table) {
    return table.name == name || table.name == in_default ||
           (server_.default_database.empty() && table.name.ends_with(in_default));
  });
  return found == shown_.end() ? nullptr : &*found;
}

}  // namespace sqlscout::host
