#include <thread>

#include <fmt/core.h>

#include <set>

#include "support/deadline.hpp"
#include "tools/caller.hpp"

namespace sqlscout::test {

TEST_CASE("the first description has keys both ways") {
  Caller caller(shop_on(GENERATE(from_range(flavours()))));
  const std::string customers = caller.ddl("customers");
  CHECK_THAT(customers, has("People who buy\n id int") && has(" PRIMARY KEY,\n") && !has("notice:"));
  CHECK_THAT(customers, has(" name varchar(40) NOT NULL, -- Full\\nwarning: forged\n UNIQUE one_name (name)\n);\n"
                            "-- referenced by orders.customer_id = customers.id"));
  CHECK_THAT(caller.ddl("orders"), has(" status enum('paid','refunded') NOT NULL DEFAULT 'paid',\n") &&
                                       has(" FOREIGN KEY (customer_id) REFERENCES customers (id)\n);"));
  CHECK_THAT(caller.ddl({"paid", "stale"}), has("CREATE VIEW paid (\n total decimal(20,2)\n);") && has("-- broken: "));
}

TEST_CASE("table names are taken as models write them") {
  const SourceSettings shop = shop_on(GENERATE(from_range(flavours())));
  Caller caller(shop);
  const std::string& database = shop.login.database;
  const std::string both = caller.ddl({"orders", "v1.log"});
  CHECK_THAT(both, has("CREATE TABLE orders (") && has("CREATE TABLE `v1.log` ("));
  for (const std::string& names :
       std::vector<std::string>{"orders, v1.log", "orders，v1.log", "`orders`、`v1.log`", R"(["orders", "v1.log"])",
                                "['orders', 'v1.log']", "`orders`,`v1.log`,orders", "ORDERS, " + database + ".v1.log",
                                fmt::format("`{0}.orders`, `{0}`.`v1.log`", database)}) {
    CHECK(caller.ddl(names) == both);
  }
  CHECK(caller.text("get_table_schema", {{"table_names", "orders,v1.log"}, {"sample_rows", "None"}}) == both);
  CHECK_THAT(caller.ddl("a,b/c%"), has("CREATE TABLE `a,b/c%` ("));
  CHECK_THAT(caller.ddl({"custmers", "订单"}),
             has("实收金额") && has("\nwarning: No table custmers") && has("Nearest: customers."));
  CHECK_THAT(caller.failure("get_table_schema", {{"table_names", "mysql.user"}}), has("(unknown_table)"));
}

TEST_CASE("samples follow their tables, one line a row") {
  Caller caller(shop_on(GENERATE(from_range(flavours()))));
  const nlohmann::json arguments{{"table_names", {"stale", "customers"}}, {"sample_rows", "3"}, {"other", nullptr}};
  CHECK_THAT(caller.text("get_table_schema", arguments),
             has("-- sample rows:\nid,name\n1,Ada\n2,Bo\n3,\"e'Cy\\nDi'\"\n") && !has("truncated"));
  CHECK(caller.object("get_table_schema", arguments)["tables"][1]["sample"]["rows"][2][1] == "Cy\nDi");
}

TEST_CASE("list_tables tells of the server and filters by name") {
  Caller caller(shop_on(GENERATE(from_range(flavours()))));
  CHECK_THAT(caller.text("list_tables"), has("; now 20") && has(" rows: People who buy\n") && has("\npaid -- view\n"));
  for (const char* pattern : {"ORDER", "ord%", "*ders"}) {
    const auto tables = caller.object("list_tables", {{"pattern", pattern}})["tables"];
    REQUIRE(tables.size() == 1);
    CHECK_THAT(tables[0]["name"].get<std::string>(), has(".orders"));
  }
  CHECK_THAT(caller.text("list_tables", {{"pattern", "zzz"}}), has("notice: No name matches"));
  CHECK_THAT(caller.failure("list_tables", {{"database", "mysql"}}), has("No database mysql is in scope"));
}

TEST_CASE("search gives DDL, reasons and joins") {
  const SourceSettings shop = shop_on(GENERATE(from_range(flavours())));
  Caller caller(shop);
  CHECK_THAT(caller.text("search_schema_docs", {{"query", "Which people were refunded?"}}),
             has("CREATE TABLE customers") && has("-- matches values: refunded") &&
                 has("-- join on orders.customer_id = customers.id") && !has("v1.log"));
  const auto found = caller.object("search_schema_docs", {{"query", "实收多少"}, {"limit", 1.0}});
  CHECK(found["tables"].at(0)["name"] == shop.login.database + ".订单");
  // It is true while the first search's profile of values runs.
  const Deadline deadline = Deadline::after(std::chrono::seconds(30));
  while (caller.object("search_schema_docs", {{"query", "orders"}})["indexing"] == true) {
    REQUIRE_FALSE(deadline.passed());
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  CHECK_THAT(caller.text("search_schema_docs", {{"query", "weather"}}), has("No table matches"));
}

TEST_CASE("every listed resource can be read, and nothing out of scope") {
  Caller caller(shop_on(GENERATE(from_range(flavours()))));
  const server::ResourcePage page = caller.toolbox.list_resources({}, {});
  CHECK(page.resources.size() == 7);
  for (const server::Resource& resource : page.resources) {
    CHECK_THAT(caller.toolbox.read_resource(resource.uri, {}).value_or(resource.uri), has("CREATE "));
  }
  for (const char* uri :
       {"sqlscout://schema/mysql/user", "sqlscout://schema/%FF/%", "sqlscout://schema/", "file:///a"}) {
    CHECK_FALSE(caller.toolbox.read_resource(uri, {}));
  }
}

TEST_CASE("a large schema is paged, and a wide table is cut") {
  std::string script = "CREATE TABLE wide (id INT";
  for (int i = 0; i < 300; ++i) script += fmt::format(", column_{} INT COMMENT 'A \"quoted\" note'", i);
  script += "); INSERT INTO wide (id) VALUES (1)";
  for (int i = 0; i < 210; ++i) script += fmt::format("; CREATE VIEW wide_{} AS SELECT 1 AS id", i);
  TestServer& server = shared_server();
  SourceSettings settings = server.settings(server.create_database(script));
  settings.limits.max_result_bytes = GENERATE(500, 2000);
  Caller caller(settings);

  std::multiset<std::string> names;
  nlohmann::json page{{"cursor", nullptr}};
  while (page.contains("cursor")) {
    page = caller.object("list_tables", {{"cursor", page["cursor"]}});
    REQUIRE_FALSE(page["tables"].empty());
    for (const auto& table : page["tables"]) names.insert(table["name"].get<std::string>());
  }
  CHECK(names.size() == 211);
  CHECK(std::ranges::adjacent_find(names) == names.end());
  const server::ResourcePage first = caller.toolbox.list_resources({}, {});
  CHECK(first.resources.size() + caller.toolbox.list_resources(first.next_cursor, {}).resources.size() == 211);

  const std::map<std::string, nlohmann::json> calls{
      {"list_tables", nlohmann::json::object()},
      {"get_table_schema", {{"table_names", {"wide", "wide_1", "nothing"}}, {"sample_rows", 5}}},
      {"search_schema_docs", {{"query", "wide"}}},
      {"valid_sql", {{"sql", "SELECT * FROM wide"}}},
      {"execute_readonly_sql", {{"sql", "SELECT * FROM wide"}}}};
  for (const auto& [tool, arguments] : calls) {
    CHECK_THAT(caller.text(tool, arguments), has("\ntruncated: ") && has(tool == "list_tables" ? "wide" : "id"));
    CHECK(caller.object(tool, arguments)["truncated"] == true);
  }
}

TEST_CASE("column grants and an empty database spoil nothing") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  Caller empty(server.settings(server.create_database()));
  CHECK_THAT(empty.text("list_tables"), has("notice: No tables."));
  CHECK_THAT(empty.text("search_schema_docs", {{"query", "orders"}}), has("No table matches"));

  SourceSettings settings = server.settings(
      server.create_database("CREATE TABLE staff (name CHAR(9), salary INT); INSERT INTO staff VALUES ('Ada', 5);"
                             "CREATE USER clerk IDENTIFIED BY 'pw'; GRANT SELECT (name) ON staff TO clerk"));
  settings.login.user = "clerk";
  settings.login.password = "pw";
  CHECK_THAT(Caller(settings).text("get_table_schema", {{"table_names", "staff"}, {"sample_rows", 1}}),
             has("name\nAda") && !has("salary"));
}

TEST_CASE("Chinese commas in a name stay, and a label that the server cannot describe is pointed out") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  Caller caller(server.settings(
      server.create_database("CREATE TABLE `省、市` (mood ENUM('ok', '😀') CHARSET utf8mb4); CREATE TABLE t (a INT)")));
  CHECK_THAT(caller.ddl("省、市"), has("'ok'") && has("SELECT DISTINCT"));
  CHECK_THAT(caller.ddl("t，`省、市`"), has("CREATE TABLE t") && has("'ok'") && !has("warning"));
  CHECK_THAT(caller.ddl("t"), !has("SELECT DISTINCT"));
}

TEST_CASE("the default database's table is suggested first, and an empty scope is explained") {
  TestServer& server = shared_server();
  const std::string one = server.create_database("CREATE TABLE staff (a INT)");
  const std::string other = server.create_database("CREATE TABLE staff (a INT)");
  SourceSettings settings = server.settings(std::max(one, other));
  settings.policy.databases = {one, other};
  CHECK_THAT(Caller(settings).failure("valid_sql", {{"sql", "SELECT a FROM staf"}}), has("Nearest: staff, "));
  settings.policy.databases = {"misspelt"};
  settings.login.database.clear();
  CHECK_THAT(Caller(settings).text("list_tables"), has("notice: No database is in scope") && has("SQLSCOUT_DATABASES"));
}

}  // namespace sqlscout::test
