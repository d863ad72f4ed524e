#include "host/sql_blocks.hpp"

#include "harness/catch.hpp"

namespace sqlscout::test {
namespace {

TEST_CASE("SQL is found as models really fence it") {
  const std::string text =
      GENERATE("Sure!\n```sql\nSELECT `a`\n```\nDone.", "```SQL\r\nSELECT `a`\r\n```", "```\nSELECT `a`\n```",
               "```mysql SELECT `a````", "````sql\nSELECT `a`\n````", "```sql\nSELECT `a`", "SELECT `a`",
               "```json\n{}\n```\n```sql\n```\n```sql\nSELECT `a`\n```");
  CHECK(host::split_prose(text, false).queries == std::vector<std::string>{"SELECT `a`"});
}

TEST_CASE("Prose, other code and half a query are not SQL") {
  const std::string text = GENERATE("Select a table first.", "With pleasure.", "```python\nselect()\n```", "```",
                                    "```sql\nSELECT a FROM t", "SELECT a FROM t");
  CHECK(host::split_prose(text, true).queries.empty());
}

TEST_CASE("The words around the SQL are kept") {
  CHECK(host::split_prose("Two.\n\n```sql\nSELECT 2\n```\n\n```text\nx\n```", false).words ==
        "Two.\n\n```text\nx\n```");
}

TEST_CASE("A retyped query is the same query") {
  CHECK(host::same_query("SELECT COUNT(*) FROM t WHERE a='x y'", "select count( * )\nfrom `t` where a = 'x y';"));
  CHECK_FALSE(host::same_query("SELECT 'x y'", "SELECT 'x  y'"));
  CHECK_FALSE(host::same_query(R"(SELECT '\'a')", R"(SELECT '\'A')"));
  CHECK_FALSE(host::same_query("SELECT a b", "SELECT ab"));
}

TEST_CASE("A name is mentioned only as a whole word") {
  CHECK(host::mentions_name("SELECT 1 FROM shop.`订单`", "订单"));
  CHECK(host::mentions_name("SELECT 1 FROM film_actor, FILM", "film"));
  CHECK_FALSE(host::mentions_name("SELECT 1 FROM film_actor", "film"));
}

TEST_CASE("A block needs no label, or may name another dialect") {
  const std::string label = GENERATE("", "sqlite", "PostgreSQL");
  const std::string sql =
      GENERATE("SHOW TABLES", "describe t", "-- All\nSELECT 1", "/* a */ (SELECT 1) UNION (SELECT 2)");
  CHECK(host::split_prose("```" + label + "\n" + sql + "\n```", false).queries == std::vector{sql});
  CHECK(host::split_prose("```\n-- a remark\n```", false).queries.empty());
}

}  // namespace
}  // namespace sqlscout::test
