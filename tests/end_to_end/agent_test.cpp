// The loop against real servers. The model is a script, so none of this says anything about accuracy.
#include "host/agent.hpp"

#include <thread>

#include "harness/catch.hpp"
#include "harness/servers.hpp"
#include "harness/wire.hpp"

namespace sqlscout::test {
namespace {

constexpr const char* tickets = R"(
  CREATE TABLE ticket (id INT PRIMARY KEY, state VARCHAR(9), issued DATE, due VARCHAR(10), fee DECIMAL(8, 2));
  INSERT INTO ticket VALUES (1, 'P', '2005-08-15', '31/8/2005', 1200.5), (2, 'U', '2005-07-01', '15/7/2005', 3))";

class ScriptedModel : public host::Model {
 public:
  explicit ScriptedModel(std::vector<host::Message> script) : script_(std::move(script)) {}

  host::ModelReply reply(std::span<const host::Message> messages, std::span<const host::Tool> /*tools*/,
                         const Deadline& /*deadline*/, const host::ReplyListener& /*listener*/) override {
    told.push_back(messages.back().text);
    return {script_.at(told.size() - 1)};
  }

  std::vector<std::string> told;

 private:
  std::vector<host::Message> script_;
};

struct AgentRun {
  AgentRun(TestServer& server, const std::string& schema)
      : database(server.create_database(schema)),
        toolbox(
            std::vector<host::ServerEntry>{
                {"sqlscout", {{SQLSCOUT_BUILD_DIR "/sqlscout", "serve"}, server.environment(database)}}},
            deadline) {}

  host::Answer ask(const host::Request& request, const std::vector<std::string>& replies) {
    std::vector<host::Message> script(replies.size(), {.role = host::Role::assistant});
    for (std::size_t i = 0; i < replies.size(); ++i) script[i].text = replies[i];
    ScriptedModel model(script);
    host::Answer answer = host::run_agent(request, {&model}, toolbox, Prompts(), deadline);
    told = model.told;
    return answer;
  }

  std::stop_source interruption;
  Deadline deadline = Deadline::after(std::chrono::seconds(60), interruption.get_token());
  std::string database;
  host::Toolbox toolbox;
  std::vector<std::string> told;
};

TEST_CASE("agent: the host's own SQL runs on each server") {
  AgentRun run(shared_server(GENERATE(from_range(flavours()))), tickets);
  host::Answer answer = run.ask({.question = "Fees of paid tickets?"},
                                {"SELECT SUM(fee) FROM ticket t WHERE t.state = 'paid' AND issued > '2020-01-01'",
                                 "SELECT SUM(fee) FROM ticket WHERE state = 'P' AND due > '2005'", "$1,200.50"});
  CHECK_THAT(run.told.at(1), has(R"("P")") && has(R"(["2005-07-01","2005-08-15"])"));
  CHECK_THAT(run.told.at(2), has("31/8/2005"));
  CHECK(answer.text == "$1,200.50");
  CHECK(answer.repairs == 1);
  CHECK_THAT(answer.tables.at(0).ddl, has("fee"));

  answer = run.ask({.question = "Tickets today?", .as_of = "2005-08-15"},
                   {"SELECT id FROM ticket WHERE issued = CURDATE() AND NOW() - INTERVAL 1 DAY < issued"
                    " AND UNIX_TIMESTAMP() < 1200000000 AND YEAR(UTC_DATE()) = YEAR(UTC_TIMESTAMP)",
                    "Ticket 1."});
  CHECK(answer.outcome == host::Outcome::answered);
  CHECK(answer.results.at(0).rows.size() == 1);
}

TEST_CASE("agent: the server's errors steer the model") {
  AgentRun run(shared_server(), tickets);
  const host::Answer answer = run.ask({.question = "Ticket prices?"}, {"SELECT FROM ticket", "SELECT fees FROM ticket",
                                                                       "SELECT 1 FROM warehouse", "No warehouses."});
  CHECK_THAT(run.told.at(1), has("Fix the syntax"));
  CHECK_THAT(run.told.at(2), has("Nearest: fee") && has("nearest name"));
  CHECK_THAT(run.told.at(3), has("do not guess"));
  CHECK(answer.outcome == host::Outcome::needs_clarification);
}

TEST_CASE("agent: an English question reaches Chinese tables by the model's keywords") {
  std::string schema = "CREATE TABLE 停车场 (编号 INT, 车位数 INT)";
  for (int i = 0; i < 13; ++i) schema += "; CREATE TABLE 订单" + std::to_string(i) + " (金额 INT)";
  AgentRun run(shared_server(), schema);
  run.ask({.question = "How many parking spaces?"}, {"停车场 车位", "CLARIFY: Where?"});
  CHECK_THAT(run.told.at(0), has("SEARCH:") && !has("车位数"));
  CHECK_THAT(run.told.at(1), has("车位数"));
}

TEST_CASE("agent: the queries of one turn run at once, and an interruption ends them all") {
  TestServer& server = shared_server();
  AgentRun run(server, tickets);
  const auto waiting = [&] {
    return server.value(
        "SELECT COUNT(*) FROM information_schema.processlist WHERE id <> CONNECTION_ID() AND state LIKE '%lock%'");
  };
  db::AdminSession holder = server.connect();
  holder.run("LOCK TABLES " + run.database + ".ticket WRITE");
  ScriptedModel model({{.role = host::Role::assistant,
                        .calls = {{"a", host::execute_tool, R"({"sql":"SELECT id FROM ticket"})"},
                                  {"b", host::execute_tool, R"({"sql":"SELECT fee FROM ticket"})"}}}});
  bool both_waited = false;
  std::jthread user([&] {
    both_waited = becomes_true([&] { return waiting() == "2"; });
    run.interruption.request_stop();
  });
  const host::Answer answer = host::run_agent({.question = "Tickets?"}, {&model}, run.toolbox, Prompts(), run.deadline);
  user.join();
  CHECK(both_waited);
  CHECK(answer.failure == ErrorKind::cancelled);
  CHECK(becomes_true([&] { return waiting() == "0"; }));
}

}  // namespace
}  // namespace sqlscout::test
