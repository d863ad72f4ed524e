#include "host/loop.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/json.hpp"
#include "host/sql_blocks.hpp"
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
std::string sql_of(const ToolCall& call) {
  const Json arguments = arguments_of(call);
  const Json& given = member(arguments, "sql");
  const Json& sql = given.is_array() && given.size() == 1 ? given.front() : given;
  return sql.is_string() ? std::string(without_code_fence(trim(sql.get_ref<const std::string&>()))) : "";
}

ToolCall sql_call(const char* tool, const std::string& sql) {
  return {.name = tool, .arguments = json_line({{"sql", sql}, {"format", "json"}})};
}

}  // namespace

Loop::Loop(const Prompts& prompts, std::vector<Tool> tools, std::string instructions)
    : prompts_(prompts),
      tools_(std::move(tools)),
      instructions_(std::move(instructions)),
      knows_sql_tools_(has_sqlscout_tools(tools_)) {}

Step Loop::start(std::string question) {
  question_ = std::move(question);
  return knows_sql_tools_ ? call(Purpose::briefing, Briefing::opening_calls(question_)) : put_question();
}

Step Loop::advance(ModelReply reply) {
  // Calls that the length limit cut may have lost arguments, or their siblings.
  if (reply.cut_short) reply.message.calls.clear();
  messages_.push_back(std::move(reply.message));
  return messages_.back().calls.empty() ? take_prose(reply.cut_short) : take_calls();
}

Step Loop::advance(std::span<const ToolReply> replies) {
  switch (purpose_) {
    case Purpose::briefing: return after_briefing(replies);
    case Purpose::model_calls: return after_model_calls(replies);
    case Purpose::validating:
    case Purpose::executing: return after_fenced_query(replies.front());
    case Purpose::describing: break;
  }
  return tell_model(
      prompts_.fill("host/failed_with_schema", {{"error", failure_.message}, {"schema", replies.front().text}}));
}

Step Loop::call(Purpose purpose, std::vector<ToolCall> calls) {
  purpose_ = purpose;
  return CallTools{std::move(calls)};
}

Step Loop::ask_model() {
  if (failure_.beyond_repair) return GiveUp{failure_.message};
  if (!failure_.message.empty() && std::ssize(failed_turns_) > max_repairs) {
    return GiveUp{fmt::format(
        "No answer after {} repairs. The last error: {}\nAsk again with more detail, such as the tables to use.",
        max_repairs, failure_.message)};
  }
  if (++turn_ > max_turns) {
    return GiveUp{fmt::format("No answer after {} steps. Ask a narrower question, or try another model.", max_turns)};
  }
  return AskModel{};
}

Step Loop::tell_model(std::string text) {
  messages_.push_back({.role = Role::user, .text = std::move(text)});
  return ask_model();
}

Step Loop::after_briefing(std::span<const ToolReply> replies) {
  std::vector<ToolCall> next = briefing_.advance(replies);
  if (!briefing_.failure().empty()) return GiveUp{briefing_.failure()};
  return next.empty() ? put_question() : call(Purpose::briefing, std::move(next));
}

Step Loop::put_question() {
  const Prompts::Values values{{"question", question_},         {"version", briefing_.server().version},
                               {"now", briefing_.server().now}, {"time_zone", briefing_.server().time_zone},
                               {"schema", briefing_.schema()},  {"instructions", instructions_}};
  messages_.push_back({.role = Role::system,
                       .text = prompts_.fill(knows_sql_tools_ ? "host/system" : "host/system_other_tools", values)});
  return tell_model(knows_sql_tools_ ? prompts_.fill("host/question", values) : question_);
}

const Tool* Loop::find_tool(const std::string& name) const {
  const auto found = std::ranges::find(tools_, name, &Tool::name);
  return found == tools_.end() ? nullptr : &*found;
}

// Empty for a call that can be made.
std::string Loop::objection_to(const ToolCall& wanted) const {
  if (find_tool(wanted.name) == nullptr) {
    std::vector<std::string> names(tools_.size());
    std::ranges::transform(tools_, names.begin(), &Tool::name);
    return prompts_.fill("host/unknown_tool", {{"name", wanted.name}, {"tools", join(names, ", ")}});
  }
  return arguments_of(wanted).is_object() ? "" : prompts_.fill("host/bad_arguments", {{"name", wanted.name}});
}

Step Loop::take_calls() {
  model_called_tools_ = true;
  std::vector<ToolCall> calls;
  for (ToolCall wanted : messages_.back().calls) {
    if (!objection_to(wanted).empty()) continue;
    Json arguments = arguments_of(wanted);
    // The user's table is drawn from these rows, never from what the model retypes.
    if (is_sqlscout_tool(*find_tool(wanted.name), execute_tool)) arguments["format"] = "json";
    wanted.arguments = json_line(arguments);
    calls.push_back(std::move(wanted));
  }
  return calls.empty() ? after_model_calls({}) : call(Purpose::model_calls, std::move(calls));
}

Step Loop::after_model_calls(std::span<const ToolReply> replies) {
  const std::vector<ToolCall> asked = messages_.back().calls;
  auto next_reply = replies.begin();
  for (const ToolCall& wanted : asked) {
    const std::string objection = objection_to(wanted);
    const ToolReply reply = objection.empty() ? *next_reply++ : ToolReply{objection, true};
    const auto is = [&](const char* tool) { return is_sqlscout_tool(*find_tool(wanted.name), tool); };
    if (objection.empty() && is(execute_tool)) {
      record_run(sql_of(wanted), reply);
    } else if (!objection.empty() || (reply.is_error && is(validate_tool))) {
      record_failure(read_failure(reply));
    } else if (!knows_sql_tools_ && !reply.is_error) {
      failure_ = {};
    }
    messages_.push_back({.role = Role::tool, .text = reply.text, .call_id = wanted.id});
  }
  return ask_model();
}

const QueryResult* Loop::earlier_result(const std::string& sql) const {
  const auto found = std::ranges::find_if(ran_, [&](const Ran& run) { return same_query(run.result.sql, sql); });
  return found == ran_.end() ? nullptr : &found->result;
}

// The first block is the request and the rest is chatter, but a block that repeats an earlier query is a quotation:
// of the answer's query if that ran cleanly, and otherwise of one that the next block may correct.
const std::string* Loop::requested_query(std::span<const std::string> blocks) const {
  bool quotes_result = false;
  for (const std::string& sql : blocks) {
    if (const QueryResult* const result = earlier_result(sql)) {
      if (result->warnings.empty()) return nullptr;
      quotes_result = true;
    } else if (std::ranges::none_of(failed_sql_, [&](const std::string& failed) { return same_query(failed, sql); })) {
      return &sql;
    }
  }
  return quotes_result || blocks.empty() ? nullptr : &blocks.front();
}

Step Loop::take_prose(bool cut_short) {
  const std::string& text = messages_.back().text;
  const Prose prose = knows_sql_tools_ ? split_prose(text, cut_short) : Prose{.words = text};
  if (const std::string* const sql = requested_query(prose.queries)) {
    fenced_sql_ = *sql;
    return call(Purpose::validating, {sql_call(validate_tool, fenced_sql_)});
  }
  if (cut_short || text.empty()) {
    const std::string fault =
        cut_short ? "The model's reply ran into its length limit." : "The model's reply was empty.";
    if (++unfinished_replies_ > 1) return GiveUp{fault + " Give it a longer context, or try another model."};
    return tell_model(prompts_.text("host/unfinished"));
  }
  return conclude(prose.words, prose.queries);
}

Step Loop::after_fenced_query(const ToolReply& reply) {
  if (purpose_ == Purpose::validating && !reply.is_error)
    return call(Purpose::executing, {sql_call(execute_tool, fenced_sql_)});
  if (record_run(fenced_sql_, reply)) {
    const char* const prompt = ran_.back().result.warnings.empty() ? "host/result" : "host/result_with_warnings";
    return tell_model(prompts_.fill(prompt, {{"result", reply.text}, {"question", question_}}));
  }
  if (auto describe = briefing_.describe_tables_in(fenced_sql_))
    return call(Purpose::describing, {std::move(*describe)});
  return tell_model(prompts_.fill("host/failed", {{"error", failure_.message}}));
}

// Whether the query gave rows.
bool Loop::record_run(const std::string& sql, const ToolReply& reply) {
  auto result = read_query_result(sql, reply);
  if (!result) {
    failed_sql_.push_back(sql);
    record_failure(read_failure(reply));
    return false;
  }
  std::erase_if(ran_, [&](const Ran& run) { return same_query(run.result.sql, sql); });
  ran_.push_back({turn_, std::move(*result)});
  if (!failed_turns_.contains(turn_)) failure_ = {};
  return true;
}

void Loop::record_failure(ToolFailure failure) {
  failure_ = std::move(failure);
  failed_turns_.insert(turn_);
}

Step Loop::conclude(const std::string& words, std::span<const std::string> quoted) const {
  if (ran_.empty() && !failure_.message.empty()) {
    return GiveUp{fmt::format("No query succeeded. The last error: {}\nThe model says: {}", failure_.message, words)};
  }
  Answer answer{.text = words};
  for (const Ran& run : ran_) {
    const bool is_quoted =
        std::ranges::any_of(quoted, [&](const std::string& sql) { return same_query(sql, run.result.sql); });
    if (is_quoted || run.turn == ran_.back().turn) answer.results.push_back(run.result);
  }
  if (!failure_.message.empty()) answer.caveats.push_back("Another query failed: " + failure_.message);
  if (ran_.empty() && (knows_sql_tools_ || !model_called_tools_)) {
    answer.caveats.emplace_back("No query was run, so this answer does not rest on any rows.");
  }
  return answer;
}

}  // namespace sqlscout::host
