#include "harness/catch.hpp"
#include "sql/guard.hpp"
#include "sql/syntax/lexer.hpp"
#include "sql/syntax/parser.hpp"

namespace sqlscout::test {
namespace {

std::string times(std::size_t count, std::string_view text) {
  std::string all;
  for (std::size_t i = 0; i < count; ++i) all += text;
  return all;
}

std::string approved(const std::string& text) {
  sql::Catalog catalog;
  catalog.add(
      std::make_shared<sql::Table>(sql::Table{.id = {"d", "t"}, .rows = 1, .columns = {{.name = "a", .type = "int"}}}));
  return sql::approve(sql::Statement(text, "d"), catalog, sql::Policy({}, "d", {}), {.row_limit = 5}).text();
}

}  // namespace

TEST_CASE("every way of nesting is refused past the limit, and accepted far above real queries") {
  using Nest = std::pair<std::string_view, std::string_view>;
  const auto [open, close] =
      GENERATE(Nest{"(", ")"}, Nest{"NOT ", ""}, Nest{"- ", ""}, Nest{"ABS(", ")"}, Nest{"(SELECT ", ")"},
               Nest{"(SELECT 1 FROM (SELECT ", ") x)"}, Nest{"CASE WHEN ", " THEN 1 END"}, Nest{"", " = 1"},
               Nest{"", " IS NULL"}, Nest{"(WITH c AS (SELECT ", ") SELECT 1)"});
  const auto nested = [&, open = open, close = close](std::size_t depth) {
    return "SELECT " + times(depth, open) + "1" + times(depth, close);
  };
  CAPTURE(open, close);
  CHECK_THAT(approved(nested(60)), has("LIMIT 5"));
  CHECK_THROWS_WITH(approved(nested(20'000)), has("Refused"));
}

TEST_CASE("long flat queries pass") {
  CHECK_THAT(approved("SELECT a FROM t WHERE a IN (0" + times(100'000, ",1") + ")"), has("LIMIT 5"));
  CHECK_THAT(approved("SELECT a FROM t WHERE a = 0" + times(20'000, " OR a = 1")), has("LIMIT 5"));
  CHECK_THAT(approved("SELECT 0" + times(5'000, " UNION ALL SELECT a FROM t")), has("LIMIT 5"));
}

TEST_CASE("too much text, and too many tokens or columns, are refused") {
  CHECK_THROWS_WITH(approved("SELECT '" + std::string(sql::max_sql_bytes, 'x') + "'"), has("the limit is"));
  CHECK_THROWS_WITH(approved("SELECT 1" + times(sql::max_tokens / 2, "+1")), has("Refused"));
  CHECK_THROWS_WITH(approved("SELECT 1" + times(sql::max_columns, ",1")), has("Refused"));
}

TEST_CASE("a long chain of deep CTEs does not exhaust the stack") {
  std::string text = "WITH c0 AS (SELECT a FROM t)";
  for (int i = 1; i < 900; ++i) {
    text += fmt::format(", c{} AS ({}SELECT a FROM c{}{})", i, times(20, "SELECT a FROM ("), i - 1, times(20, ") x"));
  }
  CHECK_THAT(approved(text + " SELECT SUM(a) FROM c899 WHERE a = 1"), has("LIMIT 5"));
}

TEST_CASE("stars that double at each step are refused before they fill memory") {
  std::string text = "WITH c0 AS (SELECT * FROM t)";
  for (int i = 1; i < 40; ++i) text += fmt::format(", c{0} AS (SELECT * FROM c{1} x, c{1} y)", i, i - 1);
  CHECK_THROWS_WITH(approved(text + " SELECT 1"), has("Refused"));
}

TEST_CASE("what is sent has no star, no comment and no loose name in a subquery") {
  CHECK(approved("SELECT * /* all */ FROM t WHERE a IN (SELECT a FROM t u) LIMIT 99;") ==
        "SELECT `a` FROM t WHERE a IN (SELECT `u`.`a` AS `a` FROM t u) LIMIT 5");
}

}  // namespace sqlscout::test
