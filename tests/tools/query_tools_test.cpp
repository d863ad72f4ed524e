#include "tools/caller.hpp"

namespace sqlscout::test {

TEST_CASE("rows come back exactly") {
  Caller caller(shop_on(GENERATE(from_range(flavours()))));
  CHECK(caller.rows("SELECT id, total, NULL AS a, '' AS a, 'NULL' AS c FROM orders") ==
        "id,total,a,a,c\n9007199254740993,12345678901234567.89,NULL,\"\",\"NULL\"");
  CHECK(caller.rows("SELECT * FROM `a,b/c%`") ==
        "flags,raw,place\nb'101',0x00FF,SRID=3857;POINT(1.5 2)\n"
        "notice: Coordinates are as stored: x (longitude) first.");
  CHECK(caller.rows("SELECT id FROM orders WHERE id = 0") == "id\nnotice: no rows");
  CHECK(caller.object("execute_readonly_sql", {{"sql", "SELECT id, customer_id FROM orders"}}) == R"({"ok": true,
      "columns": [{"name": "id", "type": "bigint"}, {"name": "customer_id", "type": "int"}],
      "rows": [["9007199254740993", 1]], "truncated": false, "warnings": []})"_json);
  for (const std::string shape :
       {"LINESTRING(0 0,1 -1.25)", "MULTIPOLYGON(((0 0,4 0,4 4,0 0),(2 1,3 1,3 2,2 1)))", "MULTIPOINT((1 2),(3 4))",
        "MULTILINESTRING((0 0,1 1),(2 2,3 3))", "GEOMETRYCOLLECTION(POINT(1 2),POLYGON((0 0,1 0,1 1,0 0)))"}) {
    // MariaDB reads a MULTIPOINT only without its inner parentheses.
    const std::string written = shape.starts_with("MULTIPOINT") ? "MULTIPOINT(1 2,3 4)" : shape;
    CHECK(caller.rows("SELECT ST_GeomFromText('" + written + "') AS g") == "g\n\"SRID=0;" + shape + '"');
  }
}

TEST_CASE("SQL may come in a code fence") {
  Caller caller(shop_on(Flavour::mariadb));
  for (const char* sql :
       {"```sql\nSELECT 1 AS `n`\n```", "```\r\nSELECT 1 AS n;\r\n```\r\n", "```MySQL SELECT 1 n```", "`SELECT 1 AS n`",
        "```sql\nSELECT 1 AS n", "```sql\nSELECT 1 AS n\n```\nThis gives one.", "```postgresql\nSELECT 1 AS n\n```"}) {
    CHECK(caller.rows(sql) == "n\n1");
  }
}

TEST_CASE("only a cut reply says truncated, and it keeps its warnings") {
  SourceSettings settings = shop_on(GENERATE(from_range(flavours())));
  settings.limits.max_rows = 2;
  Caller caller(settings);
  CHECK(caller.rows("SELECT id FROM customers ORDER BY id LIMIT 2") == "id\n1\n2");
  const std::string warned = caller.rows("SELECT CAST('1x' AS SIGNED) AS n");
  CHECK_THAT(warned, has("\nwarning: Incorrect INTEGER value: '1x'") && !has("runcated"));
  CHECK_THAT(caller.rows("SELECT id, CAST(name AS SIGNED) AS n FROM customers ORDER BY id"),
             has("2,0\nwarning: ") && has("\ntruncated: ") && has("OFFSET by 2"));
  const std::string huge = caller.rows("SELECT REPEAT('杭', 900000) AS a, 'kept' AS b, CAST('1x' AS SIGNED) AS c");
  CHECK_THAT(huge, has("杭…[2700000 bytes in all],kept,1\nwarning: ") && has("SUBSTRING") && !has("OFFSET"));
  CHECK(huge.size() > 23'900);
}

TEST_CASE("valid_sql gives the columns, or the next step for each kind of failure") {
  Caller caller(shop_on(GENERATE(from_range(flavours()))));
  const auto failure = [&](const char* sql) { return caller.failure("valid_sql", {{"sql", sql}}); };
  CHECK_THAT(caller.text("valid_sql", {{"sql", "SELECT total AS revenue FROM orders"}}),
             has("Valid. Run it") && has("\n- revenue decimal") && !has("12345678901234567"));
  const auto verdict = caller.object("valid_sql", {{"sql", "SELECT id FROM orders"}});
  CHECK(verdict["columns"] == R"([{"name": "id", "type": "bigint"}])"_json);
  CHECK_FALSE(verdict.contains("rows"));
  CHECK_THAT(failure("SELECT id FROM orders WHERE"), has("(syntax)") && has("validate again"));
  CHECK_THAT(failure("SELECT * FROM customer"), has("(unknown_table)") && has("Nearest: customers."));
  CHECK_THAT(failure("SELECT totl FROM orders"), has("(unknown_column)") && has("total") && has("get_table_schema"));
  CHECK_THAT(failure("SELECT id FROM orders WHERE COUNT(*) > 1"), has("(invalid_query)"));
  CHECK_THAT(failure("DELETE FROM orders"), has("(refused)") && has("rephrase"));
}

TEST_CASE("a changed table is seen at once") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  Caller caller(server.settings(server.create_database("CREATE TABLE t (a INT); INSERT INTO t VALUES (1)")));
  CHECK(caller.rows("SELECT * FROM t") == "a\n1");
  server.run("ALTER TABLE t ADD b INT DEFAULT 2; CREATE TABLE u (c INT)");
  CHECK(caller.rows("SELECT b FROM t") == "b\n2");
  CHECK_THAT(caller.ddl("u"), has("CREATE TABLE u"));
  server.run("ALTER TABLE t DROP a");
  CHECK(caller.rows("SELECT * FROM t") == "b\n2");
}

TEST_CASE("a picture does not crowd out the other rows") {
  Caller caller(shop_on(GENERATE(from_range(flavours()))));
  const std::string rows = caller.rows("SELECT id, REPEAT(x'89FF', 9000) AS picture FROM customers ORDER BY id");
  CHECK_THAT(rows, has("89FF…[18000 bytes in all]\n3,0x89FF") && has("\ntruncated: Read cut") && !has("OFFSET"));
  CHECK(rows.size() < 500);
  CHECK_THAT(caller.rows("SELECT REPEAT(x'89FF', 5000) AS picture"), !has("truncated"));
}

TEST_CASE("a dated character set is no warning about the answer") {
  const Flavour flavour = GENERATE(from_range(flavours()));
  Caller caller(shop_on(flavour));
  CHECK(caller.rows("SELECT _utf8mb3'a' AS a, CONVERT('b' USING utf8) AS b") == "a,b\na,b");
  if (flavour != Flavour::mariadb) CHECK_THAT(caller.rows("SELECT _utf8mb3'1' || '2'"), has("warning: '||"));
}

TEST_CASE("valid_sql heads no empty list of columns") {
  Caller caller(shop_on(GENERATE(from_range(flavours()))));
  for (const char* sql : {"EXPLAIN SELECT id FROM orders", "SHOW CREATE TABLE orders", "DESCRIBE orders"}) {
    CHECK_THAT(caller.text("valid_sql", {{"sql", sql}}), has("Valid.") && (has("Columns:\n- ") || !has("Columns")));
  }
}

}  // namespace sqlscout::test
