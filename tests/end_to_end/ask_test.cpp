#include <csignal>

#include "end_to_end/asking.hpp"
#include "harness/catch.hpp"
#include "harness/scratch_file.hpp"
#include "harness/servers.hpp"
#include "harness/stand_in_model.hpp"
#include "harness/wire.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace sqlscout::test {
namespace {

constexpr const char* car_parks = R"(
  CREATE TABLE lot (id INT PRIMARY KEY, name VARCHAR(40)) CHARSET utf8mb4 COMMENT '停车场';
  INSERT INTO lot VALUES (1, '东门停车场'), (2, CONCAT('West', CHAR(27), '[2J')), (3, NULL))";

TEST_CASE("ask puts its question and conversation in the audit log") {
  TestServer& server = shared_server();
  const ScratchFile log;
  const StandInModel model({calls("execute_readonly_sql", {{"sql", "SELECT id FROM lot"}}), says("These.")});
  Asking run(model, server.environment(server.create_database(car_parks)),
             {"--audit-file", log.path(), "有哪些\n停车场？"});
  REQUIRE(run.finish() == 0);
  const std::vector<std::string> lines = split(log.text(), '\n');
  REQUIRE(lines.size() > 1);
  for (const std::string& text : lines) {
    const auto line = nlohmann::json::parse(text);
    CHECK(line.at("client") == "sqlscout");
    CHECK(line.at("question") == "有哪些\n停车场？");
    CHECK(line.at("conversation") == nlohmann::json::parse(lines.front()).at("conversation"));
  }
}

TEST_CASE("ask does not wait for the chatter after a query") {
  TestServer& server = shared_server();
  const std::string endless =
      "```sql\nSELECT COUNT(*) FROM lot\n```\n\nThis query counts the rows of the table, and so it";
  const StandInModel model({{.body = delta_event({{"content", endless}}), .hangs = true}, says("There are 3.")});
  Asking run(model, server.environment(server.create_database(car_parks)), {"--ask-timeout", "60", "How many lots?"});
  CHECK(run.finish() == 0);
  CHECK_THAT(run.answer, has("There are 3."));
}

TEST_CASE("ask answers through a model with or without tool calls") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  const std::string sql = "SELECT name, id FROM lot ORDER BY id";
  const bool has_tool_calls = GENERATE(true, false);
  const StandInModel model(
      {has_tool_calls ? calls("execute_readonly_sql", {{"sql", sql}}) : says("```sql\n" + sql + "\n```"),
       says("These.\n```sql\n" + sql + ";\n```")});
  Asking run(model, server.environment(server.create_database(car_parks)), {"--max-rows", "2", "有哪些停车场？"});
  const int code = run.finish();
  INFO(run.steps.text());
  CHECK(code == 2);  // The rows were truncated.
  CHECK_THAT(run.answer, has("These.\n\n" + sql + R"(

name        | id
----------- | --
东门停车场  |  1
West\x1b[2J |  2
(2 rows, truncated)
)"));
  CHECK_THAT(run.steps.text(), has("search_schema_docs") && has("execute_readonly_sql"));
  REQUIRE(model.requests().size() == 2);
  const nlohmann::json first = model.requests().front().body;
  CHECK(first["tools"].size() == 5);
  CHECK_THAT(first["messages"].dump(),
             has(server.value("SELECT SUBSTRING_INDEX(VERSION(), '-', 1)")) && has("varchar(40)"));
}

TEST_CASE("ask changes nothing, and says so") {
  TestServer& server = shared_server();
  const StandInModel model({says("```sql\nDELETE FROM lot\n```")});
  Asking run(model, server.environment(server.create_database(car_parks)), {"Remove every lot"});
  CHECK(run.finish() == 2);
  CHECK_THAT(run.answer, has("Nothing was changed"));
  CHECK(server.value("SELECT COUNT(*) FROM lot") == "3");
}

TEST_CASE("ask uses the servers of an mcp.json, each under its own names") {
  TestServer& server = shared_server();
  nlohmann::json config;
  for (const std::string name : {"east", "west"}) {
    const std::string database =
        server.create_database("CREATE TABLE lot (name TEXT); INSERT INTO lot VALUES ('" + name + " gate')");
    config["servers"][name] = {
        {"command", SQLSCOUT_BUILD_DIR "/sqlscout"}, {"args", {"serve"}}, {"env", server.environment(database)}};
  }
  const ScratchFile file(config.dump());
  const StandInModel model({calls("west_execute_readonly_sql", {{"sql", "SELECT name FROM lot"}}), says("One.")});
  Asking run(model, {}, {"--mcp-config", file.path(), "Which lots?"});
  CHECK(run.finish() == 0);
  CHECK_THAT(run.answer, has("west gate"));
}

TEST_CASE("Ctrl-C ends ask, its model request and its query") {
  TestServer& server = shared_server();
  const auto environment = server.environment(server.create_database(car_parks));
  const bool in_query = GENERATE(false, true);
  const StandInModel model({in_query ? calls("execute_readonly_sql", {{"sql", "SELECT name AS held_up FROM lot"}})
                                     : ScriptedReply{.hangs = true}});
  const auto queries = [&] {
    return server.value(
        "SELECT COUNT(*) FROM information_schema.processlist WHERE id <> CONNECTION_ID() AND state LIKE '%lock%'");
  };
  db::AdminSession holder = server.connect();
  if (in_query) holder.run("LOCK TABLES " + environment.at("MYSQL_DATABASE") + ".lot WRITE");
  Asking run(model, environment, {"Which lots?"});
  REQUIRE(becomes_true([&] { return !model.requests().empty() && (!in_query || queries() == "1"); }));
  run.process.signal(SIGINT);
  CHECK(run.finish() == 1);
  CHECK_THAT(run.steps.text(), has("Cancelled"));
  CHECK(becomes_true([&] { return queries() == "0"; }));
}

TEST_CASE("ask says what to do when it has no model, no answer in time, or a failing one") {
  TestServer& server = shared_server();
  const auto [variable, value, reply, advice] = GENERATE(table<std::string, std::string, ScriptedReply, std::string>({
      {"SQLSCOUT_MODEL", "", says("Unused"), "Set SQLSCOUT_MODEL"},
      {"SQLSCOUT_ASK_TIMEOUT", "0.3", {.hangs = true}, "Raise SQLSCOUT_ASK_TIMEOUT"},
      {"MYSQL_PASSWORD", "wrong", says("Unused"), "MYSQL_PASSWORD"},
      {"OPENAI_API_KEY", "wrong", refuses(401, "\x1b[2J"), "\\x1b[2J\nCheck OPENAI_API_KEY"},
  }));
  auto environment = server.environment(server.create_database(car_parks));
  environment[variable] = value;
  const StandInModel model({reply});
  Asking run(model, environment, {"Which lots?"});
  CHECK(run.finish() == 1);
  CHECK_THAT(run.steps.text(), has(advice));
}

}  // namespace
}  // namespace sqlscout::test
