#include "helpers.hpp"

namespace sqlscout::test {

TEST_CASE("a session cannot write") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  Unguarded client(server.settings(server.create_database("CREATE TABLE t (a INT)")));
  for (const char* sql : {"INSERT INTO t VALUES (1)", "DROP TABLE t", "TRUNCATE t", "CREATE TABLE u (a INT)"}) {
    CHECK_THAT(outcome([&] { client.rows(sql); }), has("refused: "));
  }
  CHECK_THAT(outcome([&] { client.rows("SELECT 1; SELECT 2"); }), has("syntax: "));
}

TEST_CASE("a session reads SQL the same whatever the server's defaults") {
  TestServer server(GENERATE(from_range(flavours())), {"--character-set-server=latin1"});
  const std::string database = server.create_database("CREATE TABLE t (a INT); INSERT INTO t VALUES (1), (2)");
  server.run(
      "SET GLOBAL autocommit = 0, GLOBAL sql_select_limit = 0, GLOBAL max_join_size = 1, GLOBAL sql_auto_is_null = 1,"
      " GLOBAL group_concat_max_len = 4");
  std::vector<std::string> modes{"", "ANSI,NO_BACKSLASH_ESCAPES,HIGH_NOT_PRECEDENCE,NO_ZERO_DATE"};
  if (server.is_mariadb()) modes.insert(modes.end(), {"ORACLE", "MSSQL", "EMPTY_STRING_IS_NULL"});
  for (const std::string& mode : modes) {
    INFO(server.name() << ' ' << mode);
    server.run(fmt::format("SET GLOBAL sql_mode = '{}'", mode));
    Unguarded client(server.settings(database));
    CHECK(client.rows(R"(SELECT "a", 'x\'y', 0 || 1, '', NOT 1 BETWEEN -5 AND 5, CHAR_LENGTH('😀'), @@autocommit)") ==
          Rows{{"a", "x'y", "1", "", "0", "1", "1"}});
    CHECK(client.rows("SELECT x.a FROM t x, t y").size() == 4);
    CHECK(client.value("SELECT GROUP_CONCAT('long') FROM t") == "long,long");
    CHECK(client.value("SELECT @@sql_mode").contains("NO_ZERO_DATE") == mode.contains("NO_ZERO_DATE"));
  }
}

TEST_CASE("a session that a statement changed is not used again") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  INFO(server.name());
  Unguarded client(server.settings(server.create_database()));
  const std::string first = client.value("SELECT CONNECTION_ID()");
  CHECK_THROWS(client.rows("SELECT missing"));
  CHECK(client.value("SELECT CONNECTION_ID()") == first);
  for (const char* sql :
       {"SET sql_select_limit = 1", "SET NAMES gbk", "START TRANSACTION", "SET SESSION TRANSACTION READ WRITE"}) {
    INFO(sql);
    const std::string before = client.value("SELECT CONNECTION_ID()");
    client.rows(sql);
    CHECK(client.value("SELECT CONNECTION_ID()") != before);
  }
}

TEST_CASE("the server's own timeout stays just above the call's") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  Unguarded client(server.settings());
  const char* const sql = server.is_mariadb() ? "SELECT ROUND(@@max_statement_time), CONNECTION_ID()"
                                              : "SELECT @@max_execution_time DIV 1000, CONNECTION_ID()";
  const Rows usual = client.rows(sql, Deadline::after(10s));
  CHECK(usual[0][0] == "16");
  CHECK(std::stoi(client.value(sql, Deadline::after(600s))) > 590);
  CHECK(client.rows(sql, Deadline::after(10s)) == usual);
}

TEST_CASE("values and types arrive as the server has them") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  INFO(server.name());
  Unguarded client(server.settings(server.create_database(R"(
      CREATE TABLE t (a BIGINT UNSIGNED, b DECIMAL(30,10), c DATETIME(3), d VARBINARY(4), e BIT(9), f JSON,
                      g TEXT COLLATE utf8mb4_bin, h ENUM('x'), i POINT);
      INSERT INTO t VALUES (18446744073709551615, 0.1, '2024-02-29 01:02:03.4', x'00ff', 257, '[1]', '😀', 'x', NULL))")));
  Collector result;
  client.stream("SELECT * FROM t", result);
  CHECK(result.rows == Rows{{"18446744073709551615", "0.1000000000", "2024-02-29 01:02:03.400",
                             std::string("\0\xff", 2), "\1\1", "[1]", "😀", "x", "<null>"}});
  std::vector<db::ValueKind> kinds;
  std::ranges::transform(result.header, std::back_inserter(kinds), &db::ResultColumn::kind);
  using enum db::ValueKind;
  CHECK(kinds == std::vector{integer, decimal, temporal, binary, bit, text, text, text, geometry});
}

TEST_CASE("a BIT arrives as bytes, even where the server sends digits") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  Unguarded client(server.settings(
      server.create_database("CREATE TABLE t (b BIT(3), d BIT(8)); INSERT INTO t VALUES (5, 53), (5, 53)")));
  for (const char* sql :
       {"SELECT b FROM t", "SELECT MAX(b) FROM t", "SELECT MAX(b) FROM t GROUP BY b + 1", "SELECT COALESCE(b) FROM t",
        "SELECT IFNULL(b, b) FROM t", "SELECT IF(RAND() < 2, b, b) FROM t", "SELECT b FROM t UNION SELECT b FROM t",
        "SELECT (SELECT b FROM t LIMIT 1)", "SELECT DISTINCT b FROM t", "SELECT * FROM (SELECT MAX(b) FROM t) d",
        "SELECT MAX(b) OVER () FROM t", "SELECT b, COUNT(*) FROM t GROUP BY b"}) {
    INFO(server.name() << ' ' << sql);
    Collector result;
    client.stream(sql, result);
    CHECK(result.rows.at(0).at(0) == (result.header.at(0).kind == db::ValueKind::bit ? "\5" : "5"));
  }
  // 53 is also the code of the digit 5.
  CHECK(client.rows("SELECT d, COALESCE(d) FROM t").at(0) == std::vector<std::string>{"5", "5"});
}

}  // namespace sqlscout::test
