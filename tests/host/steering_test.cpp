// What the loop does when something goes wrong.
#include <random>

#include "loop_dialogue.hpp"

namespace sqlscout::test::dialogue {
namespace {

using host::ModelRole;
using host::validate_tool;

TEST_CASE("steering: each kind of failure gets its own advice") {
  const auto [kind, message, advice] = GENERATE(table<std::string, std::string, std::string>({
      {"syntax", "Bad.", "Fix the syntax"},
      {"unknown_column", "There is no column di. Nearest: id.", "nearest name"},
      {"too_expensive", "Huge.", "fewer rows"},
      {"timeout", "Slow.", "fewer rows"},
      {"refused", "Protected.", "not work around"},
      {"new_kind", "Odd.", "corrected query"},
  }));
  Dialogue talk;
  talk.brief();
  talk.writes("SELECT di FROM lot");
  talk.serves(validate_tool, {failure(kind, message)});
  CHECK_THAT(talk.told(), has(message) && has(advice));
  talk.writes("SELECT id FROM lot");
  talk.runs(rows("[42]"));
  talk.says("42.");
  CHECK(talk.answer().repairs == 1);
}

TEST_CASE("steering: a name with no near match is searched for, then reported") {
  Dialogue talk;
  talk.brief();
  talk.writes("SELECT c.price FROM lot, car c");
  talk.serves(validate_tool, {failure("unknown_column", "There is no column c.price in c (line 1).")});
  const ToolReply car{R"j({"tables":[{"name":"db.car","ddl":"car(id)"}]})j"};
  CHECK(talk.serves(host::search_tool, {car, car})["query"] == "price");
  CHECK_THAT(talk.told(), has("car(id)") && has("do not guess"));
  talk.says(GENERATE("MISSING: No prices.", "No prices."));
  CHECK_THAT(talk.answer(Outcome::needs_clarification).caveats.at(0), has("no column c.price"));
}

TEST_CASE("steering: three repairs, and a repeated query is pointed out for free once") {
  Dialogue talk;
  talk.brief();
  talk.writes("SELECT rank");
  talk.serves(validate_tool, {failure("syntax", "Bad.")});
  talk.writes("SELECT\n  rank;");
  CHECK_THAT(talk.told(), has("You repeated") && has("Bad."));
  CHECK(talk.loop.findings().steering.repairs() == 0);
  talk.writes("SELECT rank");
  CHECK(talk.loop.findings().steering.repairs() == 1);
  for (const char* sql : {"SELECT `rank`", "SELECT c"}) {
    talk.writes(sql);
    talk.serves(validate_tool, {failure("syntax", "Worse.")});
  }
  CHECK_THAT(talk.gave_up(), has("3 repairs") && has("Worse.") && has("more detail"));
}

TEST_CASE("steering: words after a failed query do not pass for rows") {
  Dialogue talk;
  talk.brief();
  talk.writes("SELECT x");
  talk.runs(failure("timeout", "Slow."));
  talk.says("About 7.");
  CHECK_THAT(talk.gave_up(), has("Slow.") && has("7 [?]"));
}

TEST_CASE("steering: a wish to write ends in a short reply") {
  Dialogue talk;
  talk.brief();
  talk.writes("DELETE FROM lot");
  talk.serves(validate_tool, {failure("refused", "Only reads.")});
  CHECK_THAT(talk.told(), has("cannot change data"));
  talk.says(GENERATE(std::string("Deleted!"), host::fenced_sql("DELETE FROM lot")));
  CHECK_THAT(talk.caveat(), has("Nothing was changed"));
}

TEST_CASE("steering: a warning stays with the answer unless the query is corrected") {
  Dialogue talk;
  talk.brief();
  talk.writes("SELECT 99");
  talk.runs(rows("[99]", R"("fan-out")"));
  CHECK_THAT(talk.told(), has("If a warning"));
  SECTION("kept") {
    talk.says("99.\n" + host::fenced_sql("SELECT 99"));
    CHECK(talk.answer(Outcome::with_warnings).results.at(0).warnings.at(0) == "fan-out");
  }
  SECTION("corrected") {
    talk.says("Not\n" + host::fenced_sql("SELECT 99") + "but\n" + host::fenced_sql("SELECT 42"));
    CHECK(talk.runs(rows("[42]")) == "SELECT 42");
    SECTION("and dropped") {
      talk.says("42.");
      CHECK(talk.answer().results.size() == 1);
    }
    SECTION("but still quoted") {
      talk.says("99 or 42.");
      CHECK(talk.answer(Outcome::with_warnings).results.size() == 2);
    }
  }
  SECTION("never corrected") {
    for (const char* sql : {"SELECT a", "SELECT b", "SELECT c"}) {
      talk.writes(sql);
      talk.runs(rows("[99]", R"("fan-out")"));
    }
    talk.writes("SELECT d");
    CHECK(talk.answer(Outcome::with_warnings).results.at(0).sql == "SELECT c");
  }
}

TEST_CASE("steering: an empty result is held against the column's values, then said to be empty") {
  const auto [cells, caveat] = GENERATE(table<std::string, std::string>({{"", "no rows"}, {"[null]", "only NULL"}}));
  const std::string sql = "SELECT SUM(id) FROM lot l WHERE l.state = 'Open'";
  Dialogue talk;
  talk.brief();
  if (GENERATE(true, false)) {
    talk.writes(sql);
    talk.runs(rows(cells));
  } else {
    talk.says("", {host::sql_call(host::execute_tool, sql)});
    talk.serves(host::execute_tool, {rows(cells)});
  }
  const std::string check = talk.serves(host::execute_tool, {rows(R"(["O"],["C"])")})["sql"];
  CHECK_THAT(check, has("SELECT `state` FROM `lot` GROUP BY"));
  CHECK_THAT(talk.told(), has(R"(["O","C"])") && has("found nothing"));
  talk.says("None.");
  CHECK_THAT(talk.caveat(), has(caveat));
  CHECK(talk.answer(Outcome::with_warnings).results.size() == 1);
}

TEST_CASE("steering: a range over text brings a few of its values") {
  Dialogue talk;
  talk.brief();
  talk.writes("SELECT COUNT(*) FROM lot WHERE opened >= '2031-01-01'");
  talk.runs(rows("[42]"));
  talk.serves(host::execute_tool, {rows(R"(["31/1/2030"])")});
  CHECK_THAT(talk.told(), has("31/1/2030"));
}

TEST_CASE("steering: the fast model hands on what is hard or goes wrong") {
  Dialogue talk({.question = "How many?"}, five_tools(true));
  talk.brief();
  CHECK(talk.asked().role == ModelRole::fast);
  CHECK_THAT(talk.system(), has("HARD"));
  SECTION("hard") { talk.says("HARD"); }
  SECTION("down") { talk.step = talk.loop.advance(host::ModelFailure{"Down."}); }
  SECTION("wrong") {
    talk.writes("SELECT 42");
    talk.runs(rows("[42]"));
    CHECK(talk.asked().role == ModelRole::fast);
    talk.writes("SELECT x");
    talk.runs(failure("syntax", "Bad."));
  }
  CHECK(talk.asked().role == ModelRole::strong);
  CHECK_THAT(talk.system(), !has("HARD"));
}

TEST_CASE("steering: the reviewer sees the SQL before it runs") {
  Dialogue talk({.question = "How many?"}, five_tools(false, true));
  talk.brief();
  talk.writes("SELECT 42");
  CHECK(talk.asked().role == ModelRole::reviewer);
  CHECK_THAT(talk.told(), has("SELECT 42") && has("How many?") && has("lot(id"));
  std::string caveat;
  SECTION("approves") { talk.says("OK"); }
  SECTION("is down") {
    talk.step = talk.loop.advance(host::ModelFailure{"Down."});
    caveat = "The SQL was not reviewed: Down.";
  }
  SECTION("objects") {
    talk.says("WRONG: No filter.");
    CHECK_THAT(talk.told(), has("No filter."));
    SECTION("and is heeded") {
      talk.writes("SELECT 42 FROM lot");
      talk.says("OK");
    }
    SECTION("and is overruled") {
      talk.writes("SELECT 42");
      caveat = "The reviewer objected: No filter.";
    }
  }
  talk.runs(rows("[42]"));
  talk.says("42.");
  CHECK((caveat.empty() ? talk.answer().text : talk.caveat()) == (caveat.empty() ? "42." : caveat));
}

TEST_CASE("steering: a reviewer's verdict is read however it is punctuated") {
  CHECK(host::objection_in("**WRONG:** No filter.") == "No filter.");
  CHECK(host::objection_in("Wrong - no filter.") == "Wrong - no filter.");
  CHECK_FALSE(host::objection_in("OK, nothing is wrong."));
}

TEST_CASE("steering: a failure at each step ends the question with its cause") {
  const int failing = GENERATE(0, 1, 2, 3, 4);
  Dialogue talk;
  const std::vector<std::function<void()>> steps{[&] { talk.brief(); }, [&] { talk.writes("SELECT 42"); },
                                                 [&] { talk.serves(validate_tool, {valid}); },
                                                 [&] { talk.serves(host::execute_tool, {rows("[42]")}); }};
  for (const auto& step : std::span(steps).first(static_cast<std::size_t>(failing))) step();
  if (const auto* const wanted = std::get_if<host::CallTools>(&talk.step)) {
    talk.step = talk.loop.advance(std::vector(wanted->calls.size(), failure("connection", "Down.")));
  } else {
    talk.step = talk.loop.advance(host::ModelFailure{"Down."});
  }
  CHECK(talk.gave_up() == "Down.");
  CHECK(talk.answer(Outcome::failed).results.size() == (failing == 4 ? 1 : 0));
}

TEST_CASE("steering: any run of replies and failures ends within the limits, with every call answered") {
  const std::vector<std::string> texts{"",
                                       "HARD",
                                       "WRONG: no",
                                       "7.",
                                       "SEARCH: x",
                                       "```tool\n{}",
                                       "```chart\nx\n```",
                                       "SELECT a FROM lot WHERE b = 'c'",
                                       "SELECT b FROM car",
                                       "```sql\nDROP x\n```"};
  const std::vector<ToolReply> replies{listing,
                                       found,
                                       valid,
                                       rows("[1]"),
                                       rows(""),
                                       rows("[2]", R"("w")"),
                                       {"[["},
                                       {"", true},
                                       failure("syntax", "s"),
                                       failure("unknown_table", "no table t.")};
  const std::vector<std::string> names{host::execute_tool, validate_tool, host::search_tool, "none"};
  std::mt19937 random(6);
  const auto any = [&](const auto& choices) { return choices[random() % choices.size()]; };
  for (int run = 0; run < 300; ++run) {
    CAPTURE(run);
    Dialogue talk({.question = "How many?"}, five_tools(run % 2 == 0, run % 3 == 0));
    for (int steps = 0; !std::holds_alternative<host::Answer>(talk.step); ++steps) {
      REQUIRE(steps < 5 * host::Loop::max_turns + 2);
      if (const auto* const wanted = std::get_if<host::CallTools>(&talk.step)) {
        std::vector<ToolReply> given(wanted->calls.size());
        for (ToolReply& reply : given) reply = any(replies);
        talk.step = talk.loop.advance(given);
        continue;
      }
      std::size_t unanswered = 0;
      for (const host::Message& message : talk.asked().messages) {
        REQUIRE((unanswered > 0) == (message.role == host::Role::tool));
        unanswered = unanswered > 0 ? unanswered - 1 : message.calls.size();
      }
      REQUIRE(unanswered == 0);
      std::vector<host::ToolCall> calls(random() % 2 * (random() % 4));
      for (host::ToolCall& call : calls) call = host::sql_call(any(names).c_str(), any(texts));
      if (random() % 20 == 0) {
        talk.step = talk.loop.advance(host::ModelFailure{"Down.", random() % 2 == 0});
      } else {
        talk.says(any(texts), calls, random() % 20 == 0);
      }
    }
    CHECK(std::get<host::Answer>(talk.step).repairs <= host::Steering::max_repairs);
  }
}

}  // namespace
}  // namespace sqlscout::test::dialogue
