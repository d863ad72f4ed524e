#include "host/loop.hpp"

#include "harness/catch.hpp"
#include "host/json.hpp"

namespace sqlscout::test {
namespace {

using host::ToolReply;

const ToolReply listing_reply{
    R"({"version":"MySQL 8.4","now":"2031-05-06 07:08:09","time_zone":"+08:00","tables":[{"name":"db.lot"},{"name":"db.car"}]})"};
const ToolReply search_reply{R"j({"tables":[{"name":"db.lot","ddl":"lot(id)"}]})j"};
const ToolReply valid_reply{R"({"ok":true})"};
const ToolReply rows_reply{R"({"ok":true,"columns":[{"name":"n"}],"rows":[[42]],"truncated":false,"warnings":[]})"};
const ToolReply warned_reply{R"({"ok":true,"columns":[{"name":"n"}],"rows":[[99]],"warnings":["fan-out"]})"};
const ToolReply failed_reply{R"({"ok":false,"error":{"kind":"unknown_column","message":"No column x."}})", true};
const ToolReply down_reply{R"({"ok":false,"error":{"kind":"connection","message":"Start MySQL."}})", true};

std::vector<host::Tool> five_tools() {
  std::vector<host::Tool> tools;
  for (const char* name :
       {host::list_tool, host::schema_tool, host::search_tool, host::validate_tool, host::execute_tool}) {
    tools.push_back({name, "", R"({"properties":{"format":{}}})", name});
  }
  return tools;
}

std::string fenced(const std::string& sql) { return "```sql\n" + sql + "\n```\n"; }

// Plays the model and the server to a loop.
struct Dialogue {
  explicit Dialogue(std::vector<host::Tool> tools = five_tools())
      : loop(prompts, std::move(tools), "Be kind."), step(loop.start("How many?")) {}

  void model_says(const std::string& text, std::vector<host::ToolCall> calls = {}, bool cut_short = false) {
    REQUIRE(std::holds_alternative<host::AskModel>(step));
    step = loop.advance(host::ModelReply{{host::Role::assistant, text, std::move(calls)}, cut_short});
  }
  // Returns the arguments of the last call.
  host::Json server_answers(const std::string& last_tool, const std::vector<ToolReply>& replies) {
    const std::vector<host::ToolCall> calls = std::get<host::CallTools>(step).calls;
    REQUIRE(calls.size() == replies.size());
    REQUIRE(calls.back().name == last_tool);
    step = loop.advance(replies);
    return host::parse_json(calls.back().arguments);
  }
  void brief() { server_answers(host::search_tool, {listing_reply, search_reply}); }
  std::string runs(const ToolReply& reply) {
    server_answers(host::validate_tool, {valid_reply});
    return server_answers(host::execute_tool, {reply})["sql"];
  }

  [[nodiscard]] std::string told() const { return loop.messages().back().text; }
  [[nodiscard]] const host::Answer& answer() const { return std::get<host::Answer>(step); }
  [[nodiscard]] std::string gave_up() const { return std::get<host::GiveUp>(step).reason; }

  Prompts prompts;
  host::Loop loop;
  host::Step step;
};

TEST_CASE("The model starts with the server's facts and the tables found") {
  Dialogue talk;
  CHECK(talk.server_answers(host::search_tool, {listing_reply, search_reply})["query"] == "How many?");
  CHECK_THAT(talk.loop.messages().front().text, has("MySQL 8.4") && has("2031-05-06") && has("+08:00") && !has("{{"));
  CHECK_THAT(talk.told(), has("lot(id)") && has("How many?"));
}

// A small model that last reads the bare question tends to answer it from the schema alone.
TEST_CASE("The question is followed by how to ask for rows") {
  Dialogue talk;
  talk.brief();
  const std::string told = talk.told();
  CHECK_THAT(told.substr(told.find("How many?")), has("tool call") && has("```sql"));
}

TEST_CASE("When the search finds nothing, a small schema is described and a large one listed") {
  host::Json listing = host::parse_json(listing_reply.text);
  const bool large = GENERATE(false, true);
  while (large && listing["tables"].size() < 13) listing["tables"].push_back({{"name", "db.other"}});
  Dialogue talk;
  talk.server_answers(host::search_tool, {{listing.dump()}, {R"({"tables":[]})"}});
  talk.server_answers(large ? host::list_tool : host::schema_tool, {{"all the tables"}});
  CHECK_THAT(talk.told(), has("all the tables"));
}

TEST_CASE("A database that is down ends the question at any step") {
  Dialogue talk;
  SECTION("before the model is asked") { talk.server_answers(host::search_tool, {down_reply, down_reply}); }
  SECTION("later") {
    talk.brief();
    talk.model_says(fenced("SELECT 1"));
    talk.runs(down_reply);
  }
  CHECK(talk.gave_up() == "Start MySQL.");
}

TEST_CASE("Only the first fenced block runs, and repeating it ends the loop") {
  Dialogue talk;
  talk.brief();
  talk.model_says("Sure!\n" + fenced("SELECT COUNT(*) FROM lot") + "Or:\n" + fenced("SELECT 2"));
  CHECK(talk.runs(rows_reply) == "SELECT COUNT(*) FROM lot");
  CHECK_THAT(talk.told(), has("42"));
  talk.model_says("It is 42.\n" + fenced("select count(*)\nfrom lot;") + fenced("SELECT 2"));
  CHECK(talk.answer().text == "It is 42.");
  CHECK(talk.answer().results.at(0).rows.at(0).at(0) == "42");
  CHECK(talk.answer().caveats.empty());
}

TEST_CASE("A warning stays with the answer unless the query is corrected") {
  Dialogue talk;
  talk.brief();
  talk.model_says(fenced("SELECT 99"));
  talk.runs(warned_reply);
  SECTION("kept") {
    talk.model_says("99.\n" + fenced("SELECT 99"));
    CHECK(talk.answer().results.at(0).warnings == std::vector<std::string>{"fan-out"});
  }
  SECTION("corrected") {
    talk.model_says("Not\n" + fenced("SELECT 99") + "but\n" + fenced("SELECT 42"));
    CHECK(talk.runs(rows_reply) == "SELECT 42");
    talk.model_says("42.");
    REQUIRE(talk.answer().results.size() == 1);
    CHECK(talk.answer().results[0].warnings.empty());
  }
}

TEST_CASE("A failed query brings the tables that it names, once, and gets three repairs") {
  Dialogue talk;
  talk.brief();
  talk.model_says(fenced("SELECT x FROM lot, car"));
  talk.server_answers(host::validate_tool, {failed_reply});
  CHECK(talk.server_answers(host::schema_tool, {{"car(id)"}})["table_names"] == host::Json::array({"db.car"}));
  CHECK_THAT(talk.told(), has("No column x.") && has("car(id)"));
  for (int repair = 0; repair < 3; ++repair) {
    talk.model_says(fenced("SELECT x FROM lot, car"));
    talk.server_answers(host::validate_tool, {failed_reply});
  }
  CHECK_THAT(talk.gave_up(), has("3 repairs") && has("No column x."));
}

TEST_CASE("Words alone do not pass for rows") {
  Dialogue talk;
  talk.brief();
  SECTION("with no query") {
    talk.model_says("About 7.");
    CHECK_THAT(talk.answer().caveats.at(0), has("No query was run"));
  }
  SECTION("after a failed one") {
    talk.model_says(fenced("SELECT x"));
    talk.runs(failed_reply);
    talk.model_says("About 7.");
    CHECK_THAT(talk.gave_up(), has("No column x."));
  }
}

TEST_CASE("Every tool call gets a reply, and only sound ones reach the server") {
  Dialogue talk;
  talk.brief();
  talk.model_says(
      "", {{"a", "drop_all", "{}"},
           {"b", host::execute_tool, R"({"sql":"SELECT 42","format":"text"})"},
           {"c", host::execute_tool,
            GENERATE(std::string("{oops"), std::string("[]"), std::string(9999, '[') + std::string(9999, ']'))}});
  CHECK(talk.server_answers(host::execute_tool, {rows_reply})["format"] == "json");
  const auto replies = std::span(talk.loop.messages()).last(3);
  CHECK_THAT(replies[0].text, has("no tool named drop_all"));
  CHECK(replies[1].call_id == "b");
  CHECK_THAT(replies[2].text, has("not a JSON object"));
  talk.model_says("42.");
  CHECK(talk.answer().results.at(0).sql == "SELECT 42");
}

TEST_CASE("What the length limit cut is never run") {
  Dialogue talk;
  talk.brief();
  talk.model_says("", {{"a", host::execute_tool, R"({"sql":"SELECT 1"})"}}, true);
  talk.model_says("```sql\nSELECT 1 FROM lot", {}, true);
  CHECK_THAT(talk.gave_up(), has("length limit"));
}

TEST_CASE("A model that never answers is stopped") {
  Dialogue talk;
  talk.brief();
  for (int turn = 0; turn < host::Loop::max_turns; ++turn) {
    talk.model_says("", {{"a", host::list_tool, ""}});
    talk.server_answers(host::list_tool, {listing_reply});
  }
  CHECK_THAT(talk.gave_up(), has("12 steps"));
}

TEST_CASE("Another server's tools are left to the model") {
  Dialogue talk({{host::execute_tool, "", "{}", host::execute_tool}});
  CHECK_THAT(talk.loop.messages().front().text, has("Be kind."));
  talk.model_says("", {{"a", host::execute_tool, R"({"sql":"SELECT 1"})"}});
  CHECK_FALSE(talk.server_answers(host::execute_tool, {{"1"}}).contains("format"));
  talk.model_says("One:\n" + fenced("SELECT 1"));
  CHECK_THAT(talk.answer().text, has("SELECT 1"));
  CHECK(talk.answer().caveats.empty());
}

TEST_CASE("The answer shows the statement that ran, however the call wrapped it") {
  const host::Json plain{{"sql", "SELECT 42"}};
  const std::vector<host::Json> wrappings{
      {{"sql", fenced("SELECT 42")}}, {{"sql", host::Json::array({"SELECT 42"})}}, plain.dump()};
  for (const host::Json& arguments : wrappings) {
    Dialogue talk;
    talk.brief();
    talk.model_says("", {{.name = host::execute_tool, .arguments = arguments.dump()}});
    talk.server_answers(host::execute_tool, {rows_reply});
    talk.model_says("42.\n" + fenced("SELECT 42"));
    CHECK(talk.answer().results.at(0).sql == "SELECT 42");
  }
}

}  // namespace
}  // namespace sqlscout::test
