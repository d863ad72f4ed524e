#include "host/loop/attempt.hpp"

#include <algorithm>

#include "host/json.hpp"
#include "host/loop/sql_outline.hpp"
#include "host/query_result.hpp"
#include "support/code_fence.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

// A call without arguments often comes with no text for them, and some models encode their arguments twice.
Json arguments_of(const ToolCall& call) {
  const Json arguments = trim(call.arguments).empty() ? Json::object() : parse_json(call.arguments);
  return arguments.is_string() ? parse_json(arguments.get<std::string>()) : arguments;
}

// The statement as the server reads it, since that is what the user is shown and what the answer may quote.
std::string sql_among(const Json& arguments) {
  const Json& given = member(arguments, "sql");
  const Json& sql = given.is_array() && given.size() == 1 ? given.front() : given;
  return sql.is_string() ? std::string(without_code_fence(trim(sql.get_ref<const std::string&>()))) : "";
}

}  // namespace

ToolCall sql_call(const char* tool, const std::string& sql) {
  return {.name = tool, .arguments = json_line({{"sql", sql}, {"format", "json"}})};
}

Attempt prepare_attempt(ToolCall wanted, std::span<const Tool> tools, const std::string& as_of,
                        const Prompts& prompts) {
  Attempt attempt{.call = std::move(wanted)};
  const std::string& name = attempt.call.name;
  const auto tool = std::ranges::find(tools, name, &Tool::name);
  Json arguments = arguments_of(attempt.call);
  if (tool == tools.end()) {
    std::vector<std::string> names(tools.size());
    std::ranges::transform(tools, names.begin(), &Tool::name);
    attempt.reply = {prompts.fill("host/steer/unknown_tool", {{"name", name}, {"tools", join(names, ", ")}}), true};
    return attempt;
  }
  if (!arguments.is_object()) {
    attempt.reply = {prompts.fill("host/steer/bad_arguments", {{"name", name}}), true};
    return attempt;
  }
  const auto is = [&](const char* own_name) { return is_sqlscout_tool(*tool, own_name); };
  attempt.runs = is(execute_tool);
  attempt.is_foreign = !is_sqlscout_tool(*tool);
  attempt.on_first_server = !attempt.is_foreign && name == tool->own_name;
  attempt.reads_schema = attempt.on_first_server && (is(search_tool) || is(schema_tool));
  if (attempt.runs || is(validate_tool)) attempt.sql = with_clock_at(sql_among(arguments), as_of);
  if (!attempt.sql.empty()) arguments["sql"] = attempt.sql;
  // The host reads these replies itself: the user's table is drawn from the rows, never from what the model retypes.
  if (attempt.runs || attempt.reads_schema || is(validate_tool)) arguments["format"] = "json";
  attempt.call.arguments = json_line(arguments);
  return attempt;
}

}  // namespace sqlscout::host
