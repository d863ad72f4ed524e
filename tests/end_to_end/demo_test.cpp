#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <thread>

#include "end_to_end/program_run.hpp"
#include "harness/catch.hpp"
#include "harness/servers.hpp"
#include "harness/stand_in_model.hpp"
#include "host/mcp_client.hpp"
#include "support/embedded.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/settings_loader.hpp"
#include "support/text.hpp"

namespace sqlscout::test {
namespace {

// One run of `sqlscout demo` with default settings, and a temporary directory of its own to look for leftovers in.
class DemoRun {
 public:
  explicit DemoRun(const std::vector<std::string>& arguments = {}, const NamedValues& variables = {}) {
    REQUIRE(::mkdtemp(folder_.data()) != nullptr);
    std::filesystem::create_directory(temporary());
    command = {{SQLSCOUT_BUILD_DIR "/sqlscout", "demo"}, settings_as_environment({}), folder_ + "/output"};
    command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
    command.environment["TMPDIR"] = temporary();
    command.environment["SQLSCOUT_SEARCH_MODEL"] = "none";
    for (const auto& [name, value] : variables) command.environment[name] = value;
  }
  ~DemoRun() { std::filesystem::remove_all(folder_); }

  // Runs it to its end, which must be a success that leaves nothing behind.
  [[nodiscard]] std::string output() const {
    const int exit_code = Process(command).wait(std::chrono::minutes(2)).value_or(-1);
    std::string text = read_text_file(command.log_file);
    INFO(text);
    CHECK(exit_code == 0);
    CHECK(is_tidy());
    return text;
  }

  [[nodiscard]] bool is_tidy() const { return std::filesystem::is_empty(temporary()); }

  // Waits for the database server to write this file in its folder, and returns its path.
  [[nodiscard]] std::string await_file(const std::string& name) const {
    for (const Deadline deadline = Deadline::after(std::chrono::minutes(1)); !deadline.passed();) {
      for (const auto& entry : std::filesystem::directory_iterator(temporary())) {
        const std::filesystem::path path = entry.path() / name;
        if (std::filesystem::exists(path) && !std::filesystem::is_empty(path)) return path;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    FAIL("The demo's server never made " << name);
    return {};
  }

  Command command;

 private:
  [[nodiscard]] std::string temporary() const { return folder_ + "/tmp"; }

  std::string folder_ = "/tmp/sqlscout-demo-test-XXXXXX";
};

}  // namespace

TEST_CASE("the demo data adds up, and is the same on every server") {
  TestServer server(GENERATE(from_range(flavours())));
  for (const EmbeddedFile& file : embedded_demo()) {
    if (file.path.ends_with(".sql")) server.run(file.text);
  }
  INFO(server.name());

  const ProgramRun check({"notes", "check", SQLSCOUT_SOURCE_DIR "/demo/notes"}, server.environment());
  CHECK(check.exit_code == 0);
  CHECK_THAT(check.output, has("Files: 5.") && !has("notice") && !has("error:"));

  CHECK(server.value("SELECT SUM(quantity * unit_price) FROM pharma.sales_order_items") == "5954515.20");
  CHECK(server.value("SELECT SUM(received_amount) FROM parking.daily_income") == "119262.80");
  CHECK(server.value("SELECT SUM(paid_amount) FROM parking.parking_visit"
                     " WHERE DATE(exit_time) <= (SELECT MAX(stat_date) FROM parking.daily_income)") == "119262.80");
  CHECK(server.value("SELECT SUM(due_amount) > SUM(received_amount) FROM parking.daily_income") == "1");
  CHECK(server.value("SELECT GROUP_CONCAT(DISTINCT status ORDER BY status) FROM parking.parking_visit") == "0,1,2,3");
  CHECK(server.value("SELECT COUNT(*) FROM pharma.monthly_sales_by_region WHERE region = 'East China'"
                     " AND month = DATE_FORMAT(CURDATE() - INTERVAL 1 MONTH, '%Y-%m')") == "1");

  const std::string overlaps =
      "(SELECT entry_time, LAG(IFNULL(exit_time, '9999-01-01')) OVER (PARTITION BY {} ORDER BY entry_time) AS free_at"
      " FROM parking.parking_visit) visits WHERE entry_time < free_at";
  const std::vector<std::string> contradictions{
      "parking.daily_income WHERE received_amount <> cash_amount + wechat_amount + alipay_amount",
      "parking.daily_income WHERE received_amount <> due_amount - discount_amount - unpaid_amount",
      "parking.parking_visit WHERE entry_time > NOW() OR exit_time > NOW() OR (exit_time IS NULL) <> (status = 0)",
      "parking.vehicle WHERE owner_phone NOT LIKE '100%' OR owner_id_card NOT LIKE '000000%'",
      fmt::format(fmt::runtime(overlaps), "space_id"),
      fmt::format(fmt::runtime(overlaps), "vehicle_id"),
      "pharma.sales_order_items i JOIN pharma.sales_orders o ON o.id = order_id JOIN pharma.stock_batches b"
      " ON b.id = batch_id WHERE b.drug_id <> i.drug_id OR ordered_on NOT BETWEEN received_on AND expires_on",
      "pharma.stock_batches b WHERE quantity_received - quantity_on_hand <> (SELECT IFNULL(SUM(quantity), 0) FROM"
      " pharma.sales_order_items JOIN pharma.sales_orders o ON o.id = order_id"
      " WHERE batch_id = b.id AND status <> 'cancelled')",
  };
  for (const std::string& rows : contradictions) {
    INFO(rows);
    CHECK(server.value("SELECT COUNT(*) FROM " + rows) == "0");
  }
}

TEST_CASE("with no model the demo says so and tours the five tools, leaving the user's database alone") {
  TestServer& users = shared_server();
  NamedValues variables = users.environment(users.create_database("CREATE TABLE private_matters (id INT)"));
  variables["MYSQL_PWD"] = "for another server";
  const auto connections = [&] { return users.run("SHOW GLOBAL STATUS LIKE 'Connections'"); };
  const auto before = connections();

  const std::string output = DemoRun({}, variables).output();
  for (const char* part : {"No model", "SQLSCOUT_MODEL", "> list_tables", "> search_schema_docs", "> get_table_schema",
                           "> valid_sql", "> execute_readonly_sql", "daily_income", "< name,chinese_name,revenue"}) {
    CHECK_THAT(output, has(part));
  }
  CHECK_THAT(output, !has("private_matters"));
  CHECK(connections() == before);
}

TEST_CASE("the demo answers the user's question through the host") {
  const StandInModel model(
      {calls("execute_readonly_sql", {{"sql", "SELECT name FROM pharma.drugs WHERE chinese_name = '阿莫西林'"}}),
       says("That is an antibiotic.")});
  const std::string output = DemoRun({"What is 阿莫西林?"}, model.environment()).output();
  CHECK_THAT(model.requests().at(0).body.dump(), has("What is 阿莫西林?"));
  CHECK_THAT(output, has("That is an antibiotic.") && has("Amoxicillin") && !has("tour"));
}

TEST_CASE("when the model fails, the demo gives the cause and then the tour") {
  const StandInModel model({refuses(404, "no such model here")});
  CHECK_THAT(DemoRun({}, model.environment()).output(), has("no such model here") && has("> valid_sql"));
}

TEST_CASE("the repository's mcp.json serves the demo") {
  const auto entry = nlohmann::json::parse(read_text_file(SQLSCOUT_SOURCE_DIR "/mcp.json"))["mcpServers"].front();
  CHECK(entry["command"].get<std::string>().ends_with("/build/sqlscout"));
  DemoRun run;
  run.command.arguments.resize(1);
  for (const auto& argument : entry["args"]) run.command.arguments.push_back(argument);
  {
    const Deadline deadline = Deadline::after(std::chrono::minutes(2));
    host::McpClient client(run.command, deadline);
    CHECK(client.list_tools(deadline).size() == 5);
    const host::ToolReply reply =
        client.call_tool("execute_readonly_sql", {{"sql", "SELECT COUNT(*) FROM parking.vehicle"}}, deadline);
    CHECK_THAT(reply.text, has("\n612"));
    CHECK_THAT(client.call_tool("get_table_schema", {{"table_names", {"parking.daily_income"}}}, deadline).text,
               has("received = cash + WeChat + Alipay"));
  }
  CHECK(run.is_tidy());
}

TEST_CASE("a signal leaves neither the demo's server nor its folder") {
  const auto [serve, signal, awaited] = GENERATE(table<bool, int, std::string>({
      {true, SIGTERM, "data/aria_log_control"},  // While the data folder is being made.
      {true, SIGINT, "pid"},
      {false, SIGINT, "pid"},
  }));
  const StandInModel model({ScriptedReply{.hangs = true}});
  DemoRun run({serve ? "--serve" : "Anything?"}, model.environment());
  run.command.piped = true;
  Process demo(run.command);
  const std::string file = run.await_file(awaited);
  const auto server = awaited == "pid" ? parse_number<pid_t>(trim(read_text_file(file))) : std::nullopt;

  demo.signal(signal);
  CHECK(demo.wait(std::chrono::minutes(1)) == (serve ? 0 : 1));
  CHECK(run.is_tidy());
  if (awaited == "pid") CHECK(::kill(server.value(), 0) != 0);
}

}  // namespace sqlscout::test
