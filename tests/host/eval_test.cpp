#include "harness/catch.hpp"
#include "harness/scratch_file.hpp"
#include "host/eval/results.hpp"
#include "host/eval/row_match.hpp"
#include "host/eval/sample.hpp"

namespace sqlscout::test {
namespace {

TEST_CASE("eval: rows match in any order, but not with other pairs, repeats or NULLs") {
  using enum host::Match;
  const host::ValueColumns gold{{"a", "b", "b"}, {"1", "2", std::nullopt}};
  CHECK(host::match_rows(gold, {{std::nullopt, "1", "2"}, {"b", "a", "b"}}) == exact);
  CHECK(host::match_rows(gold, {{"b", "a", "b"}, {"1", "2", std::nullopt}, {"a", "b", "b"}}) == with_extra_columns);
  CHECK(host::match_rows(gold, {{"b", "a", "b"}, {"1", "2", std::nullopt}}) == none);
  CHECK(host::match_rows(gold, {{"a", "b", "b"}, {"1", "2", "NULL"}}) == none);
  CHECK(host::match_rows(gold, {{"a", "b", "b"}}) == none);
  CHECK(host::match_rows({{"a", "b", "b"}}, {{"a", "a", "b"}}) == none);

  host::ValueColumns twins(30, {"1"});
  const host::ValueColumns given = twins;
  twins.back() = {"2"};
  CHECK(host::match_rows(twins, given) == none);
}

TEST_CASE("eval: a value is compared apart from its SQL type") {
  const auto [written, comparable] =
      GENERATE(table<std::string, std::string>({{"100.00", "100"},
                                                {"100", "100"},
                                                {"-0.0", "0"},
                                                {"2.50", "2.5"},
                                                {"3.333333333", "3.3333"},
                                                {"0.03125", "0.0313"},
                                                {"1e3", "1000"},
                                                {"1.5e-10", "1.500e-10"},
                                                {"9007199254740993.00", "9007199254740993"}}));
  CHECK(host::comparable_number(written) == comparable);
  CHECK(host::comparable_time("2024-01-10 00:00:00.000") == "2024-01-10");
  CHECK(host::comparable_time("10:00:00") == "10:00:00");
}

TEST_CASE("eval: a seed fixes the sample") {
  const auto order = [](std::uint64_t seed) {
    std::string ids;
    for (const auto& question : host::shuffled({{"a"}, {"b"}, {"c"}, {"d"}, {"e"}, {"f"}}, seed)) ids += question.id;
    return ids;
  };
  CHECK(order(1) == "bdaefc");
  CHECK(order(2) != order(1));
}

TEST_CASE("eval: question files are read as people save them, or the line is named") {
  const auto read = [](const std::string& text) { return host::read_questions(ScratchFile(text).path()); };
  const auto questions = read(
      "\xEF\xBB\xBF\r\n"
      R"({"Question": "多少？", "SQL": "SELECT 1", "sql_alternatives": ["SELECT 2"], "instructions": "Count."})"
      "\r"
      R"({"id": 70, "question": "Who?", "db": "shop"})");
  REQUIRE(questions.size() == 2);
  CHECK(questions[0].id == "2");
  CHECK(questions[0].text == "多少？\nCount.");
  CHECK(questions[0].gold == std::vector<std::string>{"SELECT 1", "SELECT 2"});
  CHECK(questions[1].id == "70");
  CHECK(questions[1].database == "shop");
  CHECK(read(" How many? \n\n[urgent] Who?").at(1).text == "[urgent] Who?");
  CHECK_THROWS_WITH(read("Our questions\n{\"question\": \"Who?\"}"), has("Line 1 of"));
  CHECK_THROWS_WITH(read(R"({"query": "Who?"})"), has("has no \"question\""));
  CHECK_THROWS_WITH(read(R"([{"question": "Who?"}])"), has("JSON array"));
  CHECK_THROWS_WITH(read(" \n"), has("no questions"));
}

TEST_CASE("eval: results outlast a cut line, and belong to one run and one setup") {
  const ScratchFile file;
  const host::Question first{"1", "Who?", "", {"SELECT 1"}};
  const host::Question second{"2", "When?", "", {"SELECT 2"}};
  {
    host::ResultsFile results(file.path(), "host, m");
    results.add(first, {.verdict = host::Verdict::correct, .repairs = 2});
    results.add(second, {.verdict = host::Verdict::error});
    CHECK_THROWS_WITH(host::ResultsFile(file.path(), "host, m"), has("Another run"));
  }
  const std::string whole = file.text();
  std::ofstream(file.path(), std::ios::app) << R"({"db":"","estim)";
  CHECK_THROWS_WITH(host::ResultsFile(file.path(), "baseline, m"), has("holds the results of"));
  const host::ResultsFile results(file.path(), "host, m");
  CHECK(file.text() == whole);
  REQUIRE(results.find(first) != nullptr);
  CHECK(results.find(first)->repairs == 2);
  CHECK(results.find(second) == nullptr);
  CHECK(results.find({"1", "Who?", "", {"SELECT 3"}}) == nullptr);

  const ScratchFile questions(R"({"question": "Who?"})");
  CHECK_THROWS_WITH(host::ResultsFile(questions.path(), "host, m"), has("not a results file"));
  CHECK(questions.text() == R"({"question": "Who?"})");
}

}  // namespace
}  // namespace sqlscout::test
