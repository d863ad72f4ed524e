#include "host/loop/sql_outline.hpp"

#include "harness/catch.hpp"

namespace sqlscout::test {
namespace {

TEST_CASE("outline: tables are found wherever a query names them") {
  const auto [sql, expected] = GENERATE(table<std::string, std::string>({
      {"SELECT a, b FROM x, db.`y``s` AS q LEFT JOIN 订单 o USING (a, b) ORDER BY a, b", "x=x db.y`s=q 订单=o "},
      {"WITH c AS (SELECT 1 FROM t), d AS (SELECT 2) SELECT EXTRACT(YEAR FROM e) FROM c, d", "t=t "},
      {"SELECT 'FROM a' FROM (SELECT i, j FROM u) s JOIN (v, w) ON f(i, j) -- FROM z", "u=u v=v w=w "},
      {"SELECT 1 FROM DUAL ))) FROM 'open", ""},
  }));
  std::string names;
  for (const host::NamedTable& table : host::outline_of(sql).tables) names += table.name + '=' + table.alias + ' ';
  CHECK(names == expected);
}

TEST_CASE("outline: filters on strings, and the text of conditions") {
  const std::string condition = "LOWER(t.a) = 'it''s' AND b IN ('x') AND DATE(c) >= '2024-01-01' AND d = 3";
  const host::SqlOutline outline = host::outline_of("SELECT 1 FROM t WHERE\n " + condition + " GROUP BY a");
  CHECK(outline.conditions == std::vector{condition});
  REQUIRE(outline.filters.size() == 3);
  CHECK(outline.filters[0].qualifier == "t");
  CHECK(outline.filters[0].literal == "'it''s'");
  CHECK_FALSE(outline.filters[1].is_range);
  CHECK(outline.filters[2].is_range);
}

TEST_CASE("outline: only readings of the clock are replaced") {
  CHECK(host::with_clock_at("SELECT now, 'NOW()', t.current_date, NOW(3), current_date - 1, UNIX_TIMESTAMP(x)", "D") ==
        "SELECT now, 'NOW()', t.current_date, TIMESTAMP('D 23:59:59'), DATE('D') - 1, UNIX_TIMESTAMP(x)");
}

}  // namespace
}  // namespace sqlscout::test
