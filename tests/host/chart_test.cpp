#include "host/report/chart.hpp"

#include <fmt/core.h>

#include "harness/catch.hpp"
#include "host/json.hpp"

namespace sqlscout::host {
namespace {

using test::has;
using ChartValues = std::vector<std::optional<std::string>>;
using ChartLabels = std::vector<std::string>;

const QueryResult monthly_sales{.columns = {"month", "total", "ROUND(rate, 2)"},
                                .rows = {{"2025-01", "10.50", "0.1"}, {"2025-02", std::nullopt, "0.2"}}};

ChartedText chart_asked(const std::string& request, const QueryResult& result) {
  return take_charts("```chart\n" + request + "\n```", std::span(&result, 1));
}

Chart chart_drawn(const std::string& request, const QueryResult& result = monthly_sales) {
  const ChartedText charted = chart_asked(request, result);
  CAPTURE(charted.problems);
  REQUIRE(charted.problems.empty());
  return charted.charts.at(0);
}

std::string chart_problem(const std::string& request, const QueryResult& result = monthly_sales) {
  const ChartedText charted = chart_asked(request, result);
  CHECK(charted.charts.empty());
  return charted.problems.at(0);
}

QueryResult numbered_categories(int count) {
  QueryResult result{.columns = {"name", "n"}};
  for (int i = 1; i <= count; ++i) result.rows.push_back({fmt::format("c{}", i), fmt::format("{}.10", i)});
  return result;
}

TEST_CASE("chart requests leave the text, and other blocks stay") {
  const std::vector results{monthly_sales};
  const auto charted = take_charts("Up.\n\n```chart\ntype: pie\ny: total\n```\n\n```charts\nx\n```\nDone.", results);
  CHECK(charted.text == "Up.\n\n```charts\nx\n```\nDone.");
  CHECK(charted.charts.size() == 1);
  CHECK(take_charts("Up.\n```chart\ntype: line", results).text == "Up.");
}

TEST_CASE("chart requests are read as models write them") {
  for (const char* const request : {
           "type: column\ntitle: Sales: 2025\nx: month\ny: total, ROUND(rate, 2)",
           "Type: Column Chart\r\ntitle: \"Sales: 2025\"\r\nX: `MONTH`\r\ny: ['s.total', \"ROUND(rate, 2)\"]",
           "type：柱状图\ntitle：Sales: 2025\nx：month\ny：total，ROUND(rate, 2)",
           "type: column\ntitle: Sales: 2025\ny:\n  - total\n  - ROUND(rate, 2)",
           "type: column\ntitle: Sales: 2025",
           R"j({"type": "column", "title": "Sales: 2025", "y": ["total", "ROUND(rate, 2)"], "data": [98, 99]})j",
       }) {
    INFO(request);
    CHECK(parse_json(chart_json(chart_drawn(request))) == parse_json(R"j({
      "type": "column", "title": "Sales: 2025", "x": "month", "y": "", "labels": ["2025-01", "2025-02"],
      "series": [{"name": "total", "values": ["10.50", null], "line": false},
                 {"name": "ROUND(rate, 2)", "values": ["0.1", "0.2"], "line": false}],
      "notes": ["NULL is not drawn (1 row)."]})j"));
  }
}

TEST_CASE("chart problems name the cause") {
  CHECK_THAT(chart_problem("type: pie\ny: totl"), has(R"(no column "totl". Its columns are: month, total)"));
  CHECK_THAT(chart_problem("type: pie\ny: 98, 99"), has(R"(no column "98")"));
  CHECK_THAT(chart_problem("type: radar"), has("The types are: column, bar"));
  CHECK_THAT(chart_problem("type: bar\nx: total\ny: month"), has(R"("2025-01", which is not a plain number)"));
  CHECK_THAT(chart_problem("type: scatter\nx: month\ny: total"), has("not a plain number"));
  CHECK_THAT(chart_problem("type: figure\ny: total"), has("needs one row"));
  CHECK_THAT(chart_problem("type: pie"), has("shows one series"));
  CHECK_THAT(chart_problem("type: combination\ny: total"), has("two columns"));
  const auto with_value = [](std::optional<std::string> value) {
    return QueryResult{.columns = {"k", "n"}, .rows = {{"a", std::move(value)}}};
  };
  CHECK_THAT(chart_problem("type: ring\ny: n", with_value("-1")), has("cannot show -1"));
  CHECK_THAT(chart_problem("type: funnel\ny: n", with_value("0")), has("zero"));
  CHECK_THAT(chart_problem("type: bar\ny: n", with_value(std::nullopt)), has("NULL"));
  for (const char* const value : {"nan", "inf", "-1.7e308", "1,234.00", ""}) {
    CHECK_THAT(chart_problem("type: bar\ny: n", with_value(value)), has("not a plain number"));
  }
  CHECK_THAT(chart_problem("type: bar\ny: n", {.columns = {"k", "n"}}), has("no rows"));
  CHECK_THAT(chart_problem("type: bar\ny: n", {.columns = {"n", "n"}, .rows = {{"1", "2"}}}), has("aliases"));
  QueryResult with_total = with_value("1");
  with_total.sql = "SELECT k, COUNT(*) n FROM t GROUP BY k WITH ROLLUP";
  CHECK_THAT(chart_problem("type: pie", with_total), has("ROLLUP"));
  CHECK_THAT(take_charts("```chart\ntype: bar\n```", {}).problems.at(0), has("no query"));
}

TEST_CASE("chart binds to the last result that has its columns") {
  const std::vector<QueryResult> results{{.columns = {"k", "n"}, .rows = {{"old", "1"}}},
                                         {.columns = {"k", "n"}, .rows = {{"new", "9007199254740993"}}},
                                         monthly_sales};
  const Chart chart = take_charts("```chart\ntype: bar\nx: k\ny: n\n```", results).charts.at(0);
  CHECK(chart.labels == ChartLabels{"new"});
  CHECK(chart.series.at(0).values == ChartValues{"9007199254740993"});
}

TEST_CASE("chart turns long rows into series, in order of time") {
  QueryResult result{
      .columns = {"region", "month", "n"},
      .rows = {{"east", "1", "5"}, {"east", "10", "6"}, {"west", "1", "7"}, {"west", "2", "8"}, {"west", "10", "9"}}};
  for (const char* const request : {"type: column\nx: month\ny: n\nseries: region", "type: line\nx: month\ny: n"}) {
    const Chart chart = chart_drawn(request, result);
    CHECK(chart.labels == ChartLabels{"1", "2", "10"});
    CHECK(chart.series.at(0).name == "east");
    CHECK(chart.series.at(0).values == ChartValues{"5", std::nullopt, "6"});
    CHECK(chart.series.at(1).values == ChartValues{"7", "8", "9"});
  }
  result.rows.push_back({"west", "10", "1"});
  CHECK_THAT(chart_problem("type: line\nx: month\ny: n\nseries: region", result), has("Group the query"));
}

TEST_CASE("chart lines run forwards in time, and other charts keep the query's order") {
  const QueryResult result{.columns = {"day", "n"},
                           .rows = {{"2025-03-02", "9"}, {std::nullopt, "5"}, {"2025-03-01", "1"}}};
  CHECK(chart_drawn("type: area", result).labels == ChartLabels{"2025-03-01", "2025-03-02", "(NULL)"});
  CHECK(chart_drawn("type: area", result).series.at(0).values == ChartValues{"1", "9", "5"});
  CHECK(chart_drawn("type: column", result).labels == ChartLabels{"2025-03-02", "(NULL)", "2025-03-01"});
}

TEST_CASE("chart keeps rows that share a label apart") {
  const Chart chart = chart_drawn("type: bar\nx: name\ny: n",
                                  {.columns = {"name", "city", "n"},
                                   .rows = {{"Li", "A", "1"}, {"Li", "B", "2"}, {"Wu", "A", "3"}, {"Xu", "A", "4"}}});
  CHECK(chart.labels == ChartLabels{"Li", "Li", "Wu", "Xu"});
  CHECK_THAT(chart.notes.at(0), has("more than once"));
}

TEST_CASE("chart of one row takes its columns as the labels") {
  const QueryResult result{.columns = {"seen", "paid"}, .rows = {{"90", "9"}}};
  for (const std::string type : {"funnel", "figure", "pie"}) {
    const Chart chart = chart_drawn("type: " + type, result);
    CHECK(chart.labels == result.columns);
    CHECK(chart.series.at(0).values == result.rows.front());
  }
}

TEST_CASE("chart combinations and scatters") {
  for (const char* const request : {"type: combination", "type: combination\nline: ROUND(rate, 2)"}) {
    const Chart chart = chart_drawn(request);
    CHECK_FALSE(chart.series.at(0).as_line);
    CHECK(chart.series.at(1).as_line);
  }
  CHECK(chart_drawn("type: combination\ny: total, ROUND(rate, 2)\nline: total").series.at(1).name == "total");
  const Chart scatter = chart_drawn("type: scatter");
  CHECK(scatter.labels == ChartLabels{"10.50"});
  CHECK(scatter.notes == ChartLabels{"NULL is not drawn (1 row)."});
}

TEST_CASE("chart says what it leaves out") {
  const Chart pie = chart_drawn("type: pie", numbered_categories(15));
  REQUIRE(pie.labels.size() == 12);
  CHECK(pie.labels.front() == "c15");
  CHECK(pie.labels.back() == "(4 others)");
  CHECK(pie.series.at(0).values.back() == "10.40");

  QueryResult many = numbered_categories(70);
  many.truncated = true;
  const Chart bars = chart_drawn("type: bar", many);
  CHECK(bars.series.at(0).values.size() == 50);
  CHECK(bars.notes.at(0) == "Only the first 50 of 70 are drawn.");
  CHECK_THAT(bars.notes.at(1), has("truncated"));

  const Chart dots = chart_drawn("type: scatter\nx: n\ny: n\nseries: name", many);
  CHECK(dots.series.size() == 12);
  CHECK(dots.notes.at(0) == "Only the first 12 of 70 series are drawn.");
}

}  // namespace
}  // namespace sqlscout::host
