#include "host/loop/figures.hpp"

#include "harness/catch.hpp"

namespace sqlscout::test {
namespace {

// `marked` is the text as it must come back.
void check_marks(const host::QueryResult& result, const std::vector<std::string>& marked) {
  for (const std::string& expected : marked) {
    std::string text = expected;
    while (text.contains(host::untraced_mark)) text.erase(text.find(host::untraced_mark), host::untraced_mark.size());
    CHECK(host::check_figures(text, {.results = {&result, 1}, .given = "Over 500? 2031-05-06 07:08:09"}).text ==
          expected);
  }
}

TEST_CASE("figures: a cell may be grouped, rounded or scaled, but not changed") {
  check_marks({"SELECT ROUND(SUM(x), 2) FROM t", {"sum"}, {{"-1234567.891"}}},
              {"$1,234,567.89.", "1.234.567,89 €", "1234568", "1.2 million", "1.23M", "约123.5万元", "Over 500.",
               "1,234,567.98 [?]", "1,200,000 [?]", "1.3 million [?]", "共124万 [?]元", "USD77 [?]", "It is 2 [?].",
               "There is 1 [?] sale.", "77 [?]. That is all."});
  check_marks({"SELECT id", {"id"}, {{"9007199254740993"}}}, {"9007199254740993", "9007199254740992 [?]"});
}

TEST_CASE("figures: totals, shares and differences of the rows are traced") {
  host::QueryResult result{"SELECT a, n FROM t LIMIT 9", {"a", "n"}, {{"PG-13", "150"}, {"R", "50"}}};
  check_marks(result, {"2 ratings, 200 in all", "PG-13 has 75% and R 25 percent", "100 more, or 200%", "Top 9: 150",
                       "75 [?] films", "60% [?]", "1. R has 50\n2. The 3rd in Q4 has 51 [?]"});
  result.truncated = true;
  check_marks(result, {"200 [?] in all", "There are 2 [?] ratings."});
}

TEST_CASE("figures: those of a file are told from those of the rows") {
  const auto checked =
      host::check_figures("1.5, 2.25, 1,200 and 9 on 2024-03-05", {.files = "a,b,c,d\n1.5,2.25,2024-03-05,\"1,200\""});
  CHECK(checked.from_files == std::vector<std::string>{"1.5", "2.25", "1,200", "2024-03-05"});
  CHECK(checked.untraced == std::vector<std::string>{"9"});
}

TEST_CASE("figures: the period is no finding, but another date is") {
  check_marks({"SELECT MAX(d) FROM t WHERE YEAR(d) = 2024", {"d"}, {{"2024-12-17 10:00:00"}}},
              {"2024-12-17 at 10:00", "From 2024-01-01 to 2024-12-31 (+08:00)", "December 17, 2024", "2024年12月17日",
               "2024-12", "In 2030", "2024-12-16 [?]", "In 2019 [?]", "17 [?] orders", "12 [?] Marketing staff"});
}

}  // namespace
}  // namespace sqlscout::test
