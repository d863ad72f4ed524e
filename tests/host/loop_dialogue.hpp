// Plays the model and the server to a loop.
#pragma once

#include "harness/catch.hpp"
#include "host/json.hpp"
#include "host/loop/loop.hpp"

namespace sqlscout::test::dialogue {

using host::Outcome;
using host::ToolReply;

inline const ToolReply listing{R"({"version":"MySQL 8.4","now":"2031-05-06 07:08:09","time_zone":"+08:00",
  "sql_mode":"ONLY_FULL_GROUP_BY","default_database":"db","databases":["db"],"tables":[{"name":"db.lot"},{"name":"db.car"}]})"};
inline const ToolReply found{R"j({"tables":[{"name":"db.lot","ddl":"lot(id int, opened varchar(9))"}]})j"};
inline const ToolReply valid{R"({"ok":true})"};

inline ToolReply rows(const std::string& cells, const std::string& warnings = "") {
  return {R"({"ok":true,"columns":[{"name":"n"}],"rows":[)" + cells + R"(],"warnings":[)" + warnings + "]}"};
}

inline ToolReply failure(const std::string& kind, const std::string& message) {
  return {R"({"ok":false,"error":{"kind":")" + kind + R"(","message":")" + message + R"("}})", true};
}

inline host::Equipment five_tools(bool has_fast_model = false, bool has_reviewer = false) {
  host::Equipment equipment{.has_fast_model = has_fast_model, .has_reviewer = has_reviewer};
  for (const char* name :
       {host::list_tool, host::schema_tool, host::search_tool, host::validate_tool, host::execute_tool}) {
    equipment.tools.push_back({name, "", R"({"properties":{"format":{}}})", name});
  }
  return equipment;
}

struct Dialogue {
  explicit Dialogue(host::Request request = {.question = "How many?"}, host::Equipment equipment = five_tools())
      : loop(prompts, std::move(request), std::move(equipment)), step(loop.start()) {}

  void says(const std::string& text, std::vector<host::ToolCall> calls = {}, bool cut_short = false) {
    REQUIRE(std::holds_alternative<host::AskModel>(step));
    step = loop.advance(host::ModelReply{{host::Role::assistant, text, std::move(calls)}, cut_short, {1000, 10}});
  }
  void writes(const std::string& sql) { says(host::fenced_sql(sql)); }
  // Returns the arguments of the last call.
  host::Json serves(const std::string& last_tool, const std::vector<ToolReply>& replies) {
    REQUIRE(std::holds_alternative<host::CallTools>(step));
    const std::vector<host::ToolCall> calls = std::get<host::CallTools>(step).calls;
    REQUIRE(calls.size() == replies.size());
    REQUIRE(calls.back().name == last_tool);
    step = loop.advance(replies);
    return host::parse_json(calls.back().arguments);
  }
  void brief() { serves(host::search_tool, {listing, found}); }
  std::string runs(const ToolReply& reply) {
    serves(host::validate_tool, {valid});
    return serves(host::execute_tool, {reply})["sql"];
  }

  [[nodiscard]] const host::AskModel& asked() const { return std::get<host::AskModel>(step); }
  [[nodiscard]] std::string system() const { return asked().messages.front().text; }
  [[nodiscard]] std::string told() const { return asked().messages.back().text; }
  [[nodiscard]] const host::Answer& answer(Outcome outcome = Outcome::answered) const {
    REQUIRE(std::holds_alternative<host::Answer>(step));
    const auto& answer = std::get<host::Answer>(step);
    CAPTURE(answer.text, answer.caveats);
    REQUIRE(answer.outcome == outcome);
    return answer;
  }
  [[nodiscard]] std::string caveat() const { return answer(Outcome::with_warnings).caveats.at(0); }
  [[nodiscard]] std::string gave_up() const { return answer(Outcome::failed).text; }

  Prompts prompts;
  host::Loop loop;
  host::Step step;
};

}  // namespace sqlscout::test::dialogue
