#include "host/loop/wording.hpp"

#include <algorithm>

#include "host/json.hpp"
#include "host/loop/intent.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

// So that no text can end its own enclosure.
std::string without_closing_tag(std::string_view data) {
  std::string text;
  for (std::size_t at = data.find("</"); at != std::string_view::npos; at = data.find("</")) {
    text += data.substr(0, at);
    data.remove_prefix(at + 2);
    text += equal_ignoring_case(trim(data).substr(0, 4), "data") ? "<\\/" : "</";
  }
  return text.append(data);
}

std::string paragraphs(std::vector<std::string> parts, std::string_view separator = "\n\n") {
  std::erase(parts, "");
  return join(parts, separator);
}

}  // namespace

std::string fenced_sql(std::string_view sql) { return fmt::format("```sql\n{}\n```", sql); }

std::string Wording::with_data(std::string_view name, std::string_view data, Prompts::Values values) const {
  values["data"] = prompts_.fill("host/data/enclosure", {{"text", without_closing_tag(trim(data))}});
  return prompts_.fill(name, values);
}

std::string Wording::say(std::string_view name) const { return prompts_.fill(name, {{"question", request_.question}}); }

std::string Wording::dates(const ServerFacts& server) const {
  const std::string& now = request_.as_of.empty() ? server.now : request_.as_of;
  if (now.empty()) return {};
  return prompts_.fill("host/system/dates", {{"now", now}}) +
         (server.time_zone.empty() ? "" : ' ' + prompts_.fill("host/system/time_zone", {{"zone", server.time_zone}}));
}

// In brief, for a model that is never shown the tools themselves.
std::string Wording::other_tools() const {
  constexpr std::size_t description_bytes = 160;
  std::vector<std::string> lines;
  for (const Tool& tool : equipment_.tools) {
    if (is_sqlscout_tool(tool) && tool.name == tool.own_name) continue;
    const Json schema = parse_json(tool.input_schema);
    std::vector<std::string> arguments;
    for (const auto& argument : member(schema, "properties").items()) arguments.push_back(argument.key());
    lines.push_back(
        fmt::format("- {}({}) {}", tool.name, join(arguments, ", "), utf8_prefix(tool.description, description_bytes)));
  }
  return lines.empty() ? "" : prompts_.fill("host/system/other_tools", {{"tools", join(lines, "\n")}});
}

Message Wording::system(const ServerFacts& server, bool screens) const {
  constexpr std::size_t databases_named = 20;
  const auto part = [&](bool applies, std::string_view name, const Prompts::Values& values = {}) {
    return applies ? prompts_.fill(name, values) : "";
  };
  const bool has_sql = has_sqlscout_tools(equipment_.tools);
  const auto& [summary, earlier] = request_.conversation;
  const bool charts =
      asks_for_chart(request_.question) || (!earlier.empty() && asks_for_chart(earlier.back().question));
  const auto databases = std::span(server.databases).first(std::min(server.databases.size(), databases_named));
  return {.role = Role::system,
          .text = paragraphs(
              {part(has_sql, "host/system/role"),
               part(!has_sql, "host/system/role_other_servers", {{"instructions", equipment_.instructions}}),
               part(has_sql, "host/system/dialect", {{"version", server.version}}),
               part(!server.sql_mode.empty(), "host/system/sql_mode", {{"sql_mode", server.sql_mode}}),
               part(!databases.empty(), "host/system/databases", {{"databases", join(databases, ", ")}}),
               part(databases.size() > 1 && !server.default_database.empty(), "host/system/default_database",
                    {{"database", server.default_database}}),
               dates(server), part(has_sql, "host/system/queries"), other_tools(), part(true, "host/system/labels"),
               part(screens, "host/system/screening"), part(true, "host/system/language"),
               part(!request_.attachments.empty(), "host/system/attachments"), part(has_sql && charts, "host/charts"),
               part(true, "host/system/untrusted"), summary.empty() ? "" : with_data("host/data/summary", summary)},
              "\n")};
}

std::vector<std::string> Wording::files() const {
  std::vector<std::string> parts;
  parts.reserve(request_.attachments.size());
  for (const Attachment& file : request_.attachments) {
    parts.push_back(with_data("host/data/file", paragraphs({file.name, file.cut, file.text}, "\n")));
  }
  return parts;
}

std::vector<Message> Wording::opening(const Briefing& briefing) const {
  std::vector<Message> messages;
  for (const Exchange& exchange : request_.conversation.exchanges) {
    std::vector<std::string> parts;
    std::ranges::transform(exchange.sql, std::back_inserter(parts), fenced_sql);
    parts.push_back(exchange.answer);
    std::string answer = paragraphs(std::move(parts));
    if (answer.empty()) continue;
    messages.push_back({.role = Role::user, .text = exchange.question});
    messages.push_back({.role = Role::assistant, .text = std::move(answer)});
  }
  std::vector<std::string> parts = files();
  if (has_sqlscout_tools(equipment_.tools)) {
    // First, so that a cut to fit the context takes from the files.
    parts.insert(parts.begin(), with_data("host/data/tables", briefing.schema()));
    parts.push_back(say(briefing.is_weak() ? "host/keywords" : "host/question"));
  } else {
    parts.push_back(request_.question);
  }
  messages.push_back({.role = Role::user, .text = paragraphs(std::move(parts))});
  return messages;
}

std::vector<Message> Wording::greeting() const {
  return {{.role = Role::system, .text = say("host/greeting")}, {.role = Role::user, .text = request_.question}};
}

std::vector<Message> Wording::review(const Briefing& briefing, std::span<const std::string> queries) const {
  std::vector<std::string> parts = files();
  parts.insert(parts.begin(), with_data("host/data/tables", briefing.all_shown()));
  if (const auto& earlier = request_.conversation.exchanges; !earlier.empty()) {
    parts.push_back(with_data("host/data/summary", earlier.back().question + '\n' + join(earlier.back().sql, "\n")));
  }
  parts.push_back(with_data("host/review", join(queries, ";\n"), {{"question", request_.question}}));
  return {{.role = Role::system,
           .text = paragraphs({say("host/system/reviewer"), dates(briefing.server()), say("host/system/untrusted")})},
          {.role = Role::user, .text = paragraphs(std::move(parts))}};
}

}  // namespace sqlscout::host
