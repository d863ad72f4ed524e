// The policy beyond queries: in descriptions, for accounts that cannot read views, and while the schema changes.
#include <thread>

#include "guard/shop.hpp"

namespace sqlscout::test {
namespace {

std::string described(Guarded& guarded, const std::string& table, int sample_rows = 0) {
  return guarded.call("get_table_schema", {{"table_names", {table}}, {"sample_rows", sample_rows}});
}

std::string reply_to(Guarded& guarded, const std::string& sql) {
  return guarded.call("execute_readonly_sql", {{"sql", sql}});
}

}  // namespace

TEST_CASE("policy: descriptions show what queries may have") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  const std::string& shop = shared_shop(server);
  Guarded guarded(server, shop,
                  {{"SQLSCOUT_COLUMNS", "!staff.salary"},
                   {"SQLSCOUT_TABLES", "!items"},
                   {"SQLSCOUT_PROTECT", "personal"},
                   {"SQLSCOUT_ROW_FILTERS", R"({tickets = "tenant_id = 7"})"}});
  CHECK_THAT(described(guarded, "customers", 3), has("password_hash varchar(60) /* protected: masked, select only") &&
                                                     has("hint varchar(4) /* protected") &&
                                                     has("phone varchar(20) /* protected: masked, select, count") &&
                                                     !has("zq") && !has("zp"));
  CHECK_THAT(described(guarded, "logins_again", 3), has("/* protected") && has("Ada,***") && !has("harmless"));
  CHECK_THAT(described(guarded, "wages", 3), has("Di") && !has("yearly"));
  CHECK_THAT(guarded.call("search_schema_docs", {{"query", "wages"}}), has("VIEW wages") && !has("yearly"));
  CHECK_THAT(described(guarded, "tickets", 9), has("broken") && !has("zt-") && !has("~3 rows"));
  CHECK_THAT(described(guarded, "all_tickets", 9), has("would escape the row filter") && !has("zt-"));
  CHECK_THAT(described(guarded, "order_lines"), has("out of scope") && !has("quantity"));
  CHECK_THAT(guarded.call("list_tables", nlohmann::json::object()), has("wages") && !has("order_lines"));
  CHECK_THAT(guarded.call("search_schema_docs", {{"query", "order lines"}}), !has("order_lines"));
}

TEST_CASE("policy: no description quotes a protected default or a partition's bounds") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  const std::string database = server.create_database(R"(
    CREATE TABLE accounts (id INT, password VARCHAR(20) DEFAULT 'zq-first');
    CREATE VIEW renamed AS SELECT password AS word FROM accounts;
    CREATE TABLE plain (state VARCHAR(9) DEFAULT 'fresh', password VARCHAR(20) DEFAULT '');
    CREATE TABLE pay (band INT) PARTITION BY LIST (band) (PARTITION a VALUES IN (987001)))");
  Guarded guarded(server, database, {{"SQLSCOUT_PROTECT", "pay.band"}});
  for (const char* sql :
       {"DESCRIBE accounts", "DESCRIBE renamed", "SHOW CREATE TABLE accounts", "SHOW CREATE TABLE pay",
        "SELECT * FROM information_schema.COLUMNS", "SELECT * FROM information_schema.PARTITIONS"}) {
    CHECK_THAT(reply_to(guarded, sql), (has("***") || has("Refused")) && !has("zq") && !has("987001"));
  }
  CHECK_THAT(reply_to(guarded, "SHOW COLUMNS FROM accounts WHERE `Default` LIKE 'z%'"), has("Refused"));
  CHECK_THAT(
      reply_to(guarded,
               "SHOW COLUMNS FROM plain WHERE (SELECT MAX(COLUMN_DEFAULT) FROM information_schema.COLUMNS) > 'z'"),
      has("Refused"));
  CHECK_THAT(described(guarded, "accounts"), has("protected") && !has("zq"));
  CHECK_THAT(reply_to(guarded, "DESCRIBE plain"), has("fresh"));
  CHECK_THAT(reply_to(guarded, "SHOW CREATE TABLE plain"), has("fresh"));
}

TEST_CASE("policy: a rule that matches nothing stops every call") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  const std::string& shop = shared_shop(server);
  const NamedValues typos{{"SQLSCOUT_ROW_FILTERS", R"({ticket = "tenant_id = 7"})"},
                          {"SQLSCOUT_PROTECT", "*.salery"},
                          {"SQLSCOUT_DATABASES", "*,!payrol"},
                          {"SQLSCOUT_TABLES", "!payrol"},
                          {"SQLSCOUT_COLUMNS", "!staff.salery"}};
  for (const auto& [variable, value] : typos) {
    Guarded guarded(server, shop, {{variable, value}});
    CHECK_THAT(reply_to(guarded, "SELECT * FROM staff"), has(variable + " matches no") && !has("987001"));
    CHECK_THAT(guarded.call("list_tables", nlohmann::json::object()), has(variable) && !has("payrol"));
  }
  Guarded for_later(server, shop, {{"SQLSCOUT_TABLES", "!*_audit"}, {"SQLSCOUT_PROTECT", "*.salary"}});
  CHECK_THAT(reply_to(for_later, "SELECT * FROM staff"), has("Di,***"));
  const std::string other = server.create_database("CREATE TABLE t (id INT)");
  Guarded spelt_right(server, shop, {{"SQLSCOUT_DATABASES", fmt::format("*,!{},!old_*,!sys", other)}});
  CHECK_THAT(reply_to(spelt_right, "SELECT name FROM staff"), has("Di"));
}

TEST_CASE("policy: a session id is a credential unless it is a key") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  Guarded guarded(server, server.create_database(R"(
    CREATE TABLE visitors (session_id VARCHAR(9)); INSERT INTO visitors VALUES ('zq1');
    CREATE TABLE steps (session_id VARCHAR(9), KEY (session_id)); INSERT INTO steps VALUES ('walk'))"));
  CHECK_THAT(reply_to(guarded, "SELECT * FROM visitors, steps"), has("***,walk"));
}

TEST_CASE("policy: settings are checked without a database") {
  const auto start = [](const NamedValues& variables) { const tools::Toolbox toolbox(load_settings({}, variables)); };
  CHECK_THROWS_WITH(start({{"SQLSCOUT_PROTECT", "secret"}}), has("SQLSCOUT_PROTECT"));
  CHECK_THROWS_WITH(start({{"SQLSCOUT_ROW_FILTERS", R"({t = "a = 1) OR (1"})"}}), has("one condition"));
  CHECK_THROWS_WITH(start({{"SQLSCOUT_ROW_FILTERS", R"({"!t" = "a = 1"})"}}), has("cannot leave tables out"));
}

TEST_CASE("policy: an account that may read views but not their definitions") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  const std::string database = server.create_database(R"(
    CREATE TABLE people (id INT, tenant INT, password VARCHAR(9));
    INSERT INTO people VALUES (1, 7, 'zq1'), (2, 8, 'zq2');
    CREATE VIEW everyone AS SELECT * FROM people)");
  server.run(fmt::format("CREATE USER {0}@'%' IDENTIFIED BY 'pw'; GRANT SELECT ON {0}.* TO {0}@'%'", database));
  const auto read = [&](NamedValues variables, const std::string& sql = "SELECT * FROM everyone") {
    variables.insert({{"MYSQL_USER", database}, {"MYSQL_PASSWORD", "pw"}});
    Guarded guarded(server, database, variables);
    return reply_to(guarded, sql) + described(guarded, "everyone", 5);
  };
  CHECK_THAT(read({}), has("1,7,***\n2,8,***") && has("/* protected") && !has("zq"));
  CHECK_THAT(read({}, "SELECT id FROM everyone WHERE password > 'a'"), has("everyone.password is protected"));
  const NamedValues rules{{"SQLSCOUT_ROW_FILTERS", R"({people = "tenant = 7"})"},
                          {"SQLSCOUT_COLUMNS", "!people.tenant"},
                          {"SQLSCOUT_PROTECT", "people.tenant"}};
  for (const auto& rule : rules) {
    CHECK_THAT(read({rule}), has("SHOW VIEW") && has("SQLSCOUT_TRUSTED_VIEWS") && !has("2,8"));
    CHECK_THAT(read({rule, {"SQLSCOUT_TRUSTED_VIEWS", "everyone"}}), has("2,8,***") && !has("zq"));
  }
}

TEST_CASE("policy: a schema that changes under us never leaks") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  const std::string database = server.create_database(R"(
    CREATE TABLE people (id INT, name VARCHAR(9), ssn VARCHAR(9));
    INSERT INTO people VALUES (1, 'Ada', 'zq1');
    CREATE VIEW names AS SELECT name FROM people)");
  Guarded guarded(server, database);

  SECTION("a view is redefined with the same column") {
    CHECK_THAT(reply_to(guarded, "SELECT name FROM names"), has("Ada"));
    server.run("CREATE OR REPLACE VIEW names AS SELECT ssn AS name FROM people");
    CHECK_THAT(reply_to(guarded, "SELECT name FROM names"), has("***") && !has("zq"));
  }
  SECTION("a new column could capture a name in a subquery, or join a star") {
    const std::string sql = "SELECT (SELECT password FROM people) AS x FROM (SELECT 'decoy' AS password) d";
    CHECK_THAT(reply_to(guarded, sql), has("decoy"));
    server.run("ALTER TABLE people ADD password VARCHAR(9) DEFAULT 'zq2'");
    CHECK_THAT(reply_to(guarded, sql), (has("decoy") || has("***")) && !has("zq"));
    CHECK_THAT(reply_to(guarded, "SELECT * FROM people"), has("Ada") && !has("zq"));
  }
  SECTION("the catalog is read while an ALTER waits, and no counter moves when it ends") {
    db::AdminSession holder = server.connect();
    holder.run(fmt::format("BEGIN; SELECT * FROM {}.people", database));
    std::jthread altering([&, session = server.connect()]() mutable {
      session.run(fmt::format("ALTER TABLE {}.people ADD password VARCHAR(9) DEFAULT 'zq2' AFTER id", database));
    });
    while (server.value("SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE STATE LIKE '%metadata lock'") ==
           "0") {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    CHECK_THAT(described(guarded, "people"), has("ssn") && !has("password"));
    holder.run("COMMIT");
    altering.join();
    CHECK_THAT(reply_to(guarded, "SELECT * FROM people"), has("Ada") && !has("zq"));
    CHECK_THAT(reply_to(guarded, "SELECT password FROM people"), has("***") && !has("zq"));
  }
}

}  // namespace sqlscout::test
