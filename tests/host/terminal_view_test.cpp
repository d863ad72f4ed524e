#include "host/terminal_view.hpp"

#include "harness/catch.hpp"
#include "support/terminal.hpp"

namespace sqlscout::test {
namespace {

TEST_CASE("An answer shows its SQL, aligned rows, warnings and truncation") {
  const host::QueryResult result{.sql = "SELECT 1",
                                 .columns = {"车场", "n"},
                                 .rows = {{"东门停车场", "7"}, {"NULL", "12.50"}, {"a\nb", std::nullopt}},
                                 .warnings = {"fan-out"},
                                 .truncated = true};
  CHECK(host::render_answer({.text = "Three.", .results = {result}}) == R"(Three.

SELECT 1

车场       |     n
---------- | -----
东门停车场 |     7
"NULL"     | 12.50
a\nb       |  NULL
(3 rows, truncated)
warning: fan-out
)");
}

TEST_CASE("No part of an answer or a step can steer the terminal") {
  const std::string bad = "\x1b[2J";
  const host::QueryResult result{bad, {bad}, {{bad}}, {bad}, {bad}};
  CHECK_THAT(host::render_answer({.text = bad, .results = {result}, .caveats = {bad}}),
             has("\\x1b[2J") && !has("\x1b"));
  CHECK_THAT(host::render_call({.name = bad, .arguments = R"({"\u001b": 1})"}), !has("\x1b"));
  CHECK_THAT(host::render_reply({bad, true}), !has("\x1b"));
}

TEST_CASE("Controls, reordering marks and stray bytes are made visible") {
  CHECK(terminal_text("a\r\nb\tc\rd\x7f") == "a\nb\tc\\rd\\x7f");
  CHECK(terminal_line(std::string("\n\0", 2)) == "\\n\\x00");
  CHECK(terminal_line("\xC2\x9B") == "\\u009b");
  CHECK(terminal_line(std::string{'\xE2', '\x80', '\xAE'}) == "\\u202e");
  CHECK(terminal_line("\x9B") == "\xEF\xBF\xBD");
}

TEST_CASE("Width counts columns, not bytes") {
  CHECK(display_width("车位Ａ") == 6);
  CHECK(display_width("e\u0301") == 1);
  CHECK(display_width("🚗") == 2);
}

}  // namespace
}  // namespace sqlscout::test
