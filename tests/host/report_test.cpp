#include "host/report/report.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <iostream>

#include "harness/catch.hpp"
#include "harness/scratch_folder.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace sqlscout::host {
namespace {

using test::has;

std::size_t times_in_page(std::string_view page, std::string_view part) {
  std::size_t count = 0;
  for (auto at = page.find(part); at != std::string_view::npos; at = page.find(part, at + 1)) ++count;
  return count;
}

// Every kind of chart, with markup wherever text can go.
Report report_full_of_markup() {
  const std::string markup = R"("'></script></pre></title><mark>{{scripts}}<!--)";
  const QueryResult result{.sql = markup,
                           .columns = {markup, "n", "m"},
                           .rows = {{markup, "9007199254740993", "1"}},
                           .warnings = {markup},
                           .notices = {markup}};
  std::string requests;
  for (const std::string type : {"column", "bar", "line", "area", "pie", "ring", "rose", "funnel", "figure"}) {
    requests += fmt::format("```chart\ntype: {}\ntitle: {}\ny: n\n```\n", type, markup);
  }
  requests += "```chart\ntype: scatter\n```\n```chart\ntype: combination\ny: n\nline: m\n```";
  return {.question = markup,
          .answer = markup + "\n\n<mark>\n\n`<mark>`\n\n```<mark>\n<mark>\n```\n[a](<\\<mark\\>>)",
          .warnings = {markup},
          .charts = take_charts(requests, std::span(&result, 1)).charts,
          .results = {result},
          .tables = {{markup, markup}},
          .footer = markup};
}

TEST_CASE("report keeps all text as text") {
  const std::string page = render_report(report_full_of_markup());
  CHECK(times_in_page(page, "<mark") == 0);
  CHECK(times_in_page(page, "</script>") == 2);
  CHECK_THAT(page, has("default-src 'none'; script-src 'sha256-"));
  CHECK_THAT(render_report({.question = "a\u202E\u202C\xFF"}), has("<h1>a\\u202e\\u202c\uFFFD</h1>"));
}

TEST_CASE("report shows a query's warning before its charts") {
  Report report = report_full_of_markup();
  report.results.front().warnings = {"Counted twice."};
  const std::string page = render_report(report);
  CHECK(page.find("Counted twice.") < page.find("<figure>"));
}

TEST_CASE("report renders Markdown, without links or images") {
  const std::string page =
      render_report({.answer = "# Sales\n**Up** *a lot*: COUNT(*) / COUNT(*), a*b + c*d &amp; R&D\n\n"
                               "3. [here](javascript:x) ![pic](https://example.invalid/p)\n\n"
                               "| a |\n|---|\n| 1 |"});
  CHECK_THAT(page, has("<h3>Sales</h3>"));
  CHECK_THAT(page, has("<strong>Up</strong> <em>a lot</em>: COUNT(*) / COUNT(*), a*b + c*d &amp; R&amp;D"));
  CHECK_THAT(page, has(R"(<ol start="3"><li>here (javascript:x) pic (https://example.invalid/p)</li>)"));
  CHECK_THAT(page, has("<td>1</td>"));
  CHECK_THAT(page, has("script-src 'none'"));
  CHECK_THAT(page, !has("<script"));
}

TEST_CASE("report links tables to their definitions") {
  const std::string page = render_report(
      {.answer = "From orders, not reorders. 来自订单表。",
       .results = {{.sql = "SELECT 订单号, o.orders, 'orders' FROM `shop`.`orders` o, old.orders, 订单, b.t, t"}},
       .tables = {{"shop.orders", "CREATE TABLE orders"}, {"shop.订单"}, {"a.t"}, {"b.t"}}});
  CHECK_THAT(page, has(R"(From <a href="#table-1">orders</a>, not reorders. 来自<a href="#table-2">订单</a>表。)"));
  CHECK_THAT(page, has(R"(SELECT 订单号, o.orders, &#39;orders&#39; FROM <a href="#table-1">`shop`.`orders`</a> o, )"
                       R"(old.orders, <a href="#table-2">订单</a>, <a href="#table-4">b.t</a>, t</pre>)"));
  CHECK_THAT(page, has("<section id=\"table-1\"><h3>shop.orders</h3>\n<pre>CREATE TABLE orders</pre>"));
}

TEST_CASE("report tells NULL from text, and says what was truncated") {
  const std::string page =
      render_report({.results = {{.columns = {"a", "b"}, .rows = {{std::nullopt, "NULL"}}, .truncated = true}}});
  CHECK_THAT(page, has("<td><i>NULL</i></td><td>NULL</td>"));
  CHECK_THAT(page, has("Truncated: only the first 1 row."));
}

TEST_CASE("report replaces its file and leaves no other") {
  const test::ScratchFolder folder;
  folder.write("r.html", "old");
  write_report(folder.path() + "/r.html", {.question = "new"});
  CHECK_THAT(read_text_file(folder.path() + "/r.html"), has("<h1>new</h1>"));
  CHECK(std::ranges::distance(std::filesystem::directory_iterator(folder.path())) == 1);
  CHECK_THROWS_WITH(write_report(folder.path() + "/r.html/below.html", {}), has("below.html"));
}

TEST_CASE("report draws every kind of chart in Chromium") {
  const auto chromium = find_program("chromium");
  if (!chromium) {
    std::cerr << "SKIPPED: the report in a browser, because chromium is not in PATH.\n";
    return;
  }
  const test::ScratchFolder folder;
  write_report(folder.path() + "/r.html", report_full_of_markup());
  Command command{.arguments = {*chromium, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                                "--disable-background-networking", "--disable-component-update", "--disable-sync",
                                "--host-resolver-rules=MAP * ~NOTFOUND", "--enable-logging=stderr",
                                "--user-data-dir=" + folder.path() + "/profile", "--dump-dom",
                                "file://" + folder.path() + "/r.html"},
                  .log_file = folder.path() + "/log"};
  if (::geteuid() == 0) command.arguments.emplace_back("--no-sandbox");  // It does not start as root otherwise.
  REQUIRE(Process(command).wait(std::chrono::minutes(2)) == 0);

  const std::string page_and_log = read_text_file(command.log_file);
  CHECK(times_in_page(page_and_log, " data-drawn=") == 10);
  CHECK(times_in_page(page_and_log, "<dd>9,007,199,254,740,993</dd>") == 1);
  // Script errors and breaches of the policy go to the console.
  CHECK(times_in_page(page_and_log, ":CONSOLE") == 0);
}

}  // namespace
}  // namespace sqlscout::host
