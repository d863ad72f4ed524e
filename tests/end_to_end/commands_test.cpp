// The flags of ask, and chat and eval. The model is a script, so none of this says anything about accuracy.
#include <csignal>

#include "end_to_end/asking.hpp"
#include "harness/catch.hpp"
#include "harness/scratch_folder.hpp"
#include "harness/servers.hpp"
#include "harness/wire.hpp"
#include "support/text.hpp"

namespace sqlscout::test {
namespace {

// A database, and a folder for the user's state and files.
struct Desk {
  Desk() { environment["XDG_STATE_HOME"] = folder.path(); }

  [[nodiscard]] std::string path(const std::string& file) const { return folder.path() + "/" + file; }

  ScratchFolder folder;
  std::map<std::string, std::string> environment = shared_server().environment(shared_server().create_database(R"(
    CREATE TABLE gate (id INT PRIMARY KEY, name VARCHAR(40)) CHARSET utf8mb4;
    INSERT INTO gate VALUES (1, '东门'), (2, '=cmd()'), (3, NULL))"));
};

ScriptedReply runs(const std::string& sql) { return calls("execute_readonly_sql", {{"sql", sql}}); }

std::vector<nlohmann::json> objects_in(const std::string& lines) {
  std::vector<nlohmann::json> objects;
  for (const std::string& line : split(lines, '\n')) objects.push_back(nlohmann::json::parse(line));
  return objects;
}

std::string last_request(const StandInModel& model) { return model.requests().back().body.dump(); }

// Launchers. No file may grow beyond 512 bytes under the first, which is how a full disk looks to a writer.
const std::vector<std::string> on_full_disk{"sh", "-c", R"(trap '' XFSZ; ulimit -f 1; exec "$@" 2>&1)", "sh"};
const std::vector<std::string> at_terminal{"sh", "-c", R"(exec timeout 60 script -qefc "exec '$1' $2" /dev/null)",
                                           "sh"};

TEST_CASE("ask --json and --events give programs the answer, and a failure in the same form") {
  const Desk desk;
  const std::string sql = "SELECT id, name FROM gate ORDER BY id";
  const std::string flag = GENERATE("--json", "--events");
  const StandInModel model({runs(sql), says("These gates.")});
  Asking run(model, desk.environment, {flag, "--as-of", "2024-02-29", "Which gates?"});
  REQUIRE(run.finish() == 0);
  const std::vector<nlohmann::json> lines = objects_in(run.answer);
  CHECK((flag == "--json") == (lines.size() == 1));
  CHECK((flag == "--events") == run.answer.contains(R"("event":"calling")"));
  CHECK(lines.back().at("outcome") == "answered");
  CHECK(lines.back().at("sql") == sql);
  CHECK(lines.back().at("results").at(0).at("rows").dump() == R"J([["1","东门"],["2","=cmd()"],["3",null]])J");
  CHECK(lines.back().at("tables").at(0) == desk.environment.at("MYSQL_DATABASE") + ".gate");
  CHECK(lines.back().at("usage").at("input_tokens") > 0);
  CHECK_THAT(last_request(model), has("2024-02-29"));

  Asking mistaken(model, desk.environment, {flag, "--as-of", "2023-02-29", "Which gates?"});
  CHECK(mistaken.finish() == 1);
  CHECK(objects_in(mistaken.answer).at(0).at("error").at("kind") == "invalid_argument");
}

TEST_CASE("ask --batch asks each question alone, and exits as the worst of them") {
  const Desk desk;
  const ScratchFile file("Which gates?\r\n\r\nAnd the best?\r\n");
  const StandInModel model(
      {runs("SELECT id FROM gate"), says("These gates."), says("CLARIFY: Best by which measure?")});
  Asking run(model, desk.environment, {"--json", "--batch", file.path()});
  CHECK(run.finish() == 3);
  const std::vector<nlohmann::json> lines = objects_in(run.answer);
  REQUIRE(lines.size() == 2);
  CHECK(lines[0].at("outcome") == "answered");
  CHECK(lines[1].at("outcome") == "needs_clarification");
  CHECK(lines[1].at("id") == "3");
  CHECK_THAT(last_request(model), !has("Which gates?"));
}

TEST_CASE("ask resumes the last conversation, or one by its name") {
  const Desk desk;
  const StandInModel model({says("CHAT: Hello.")});
  const auto ask = [&](const std::vector<std::string>& arguments) {
    return Asking(model, desk.environment, arguments).finish();
  };
  CHECK(ask({"--continue", "Nothing yet"}) == 1);
  CHECK(ask({"--session", "月报", "First words"}) == 0);
  CHECK(ask({"Second words"}) == 0);
  CHECK(ask({"--no-save", "Third words"}) == 0);
  CHECK(ask({"--continue", "More"}) == 0);
  CHECK_THAT(last_request(model), has("Second words") && !has("First words") && !has("Third words"));

  Asking full(model, desk.environment, {"--session", "月报", std::string(600, 'x')}, "ask", on_full_disk);
  CHECK(full.finish() == 2);
  CHECK_THAT(full.answer, has("Hello.") && has("was not saved"));
  CHECK(ask({"--session", "月报", "More"}) == 0);
  CHECK_THAT(last_request(model), has("First words") && !has("Second words"));
}

TEST_CASE("ask --out writes all rows, or leaves the file as it was") {
  const Desk desk;
  const std::string out = desk.path("rows.csv");
  const std::string all = "id,name\r\n1,东门\r\n2,\"'=cmd()\"\r\n3,\r\n";
  const StandInModel model({runs("SELECT * FROM gate ORDER BY id"), says("These gates."),
                            runs("SELECT REPEAT('x', 300) FROM gate"), says("Long ones."), says("CHAT: Hello.")});
  Asking run(model, desk.environment,
             {"--max-rows", "1", "--out", out, "--report", desk.path("a.html"), "Which gates?"});
  CHECK(run.finish() == 2);
  CHECK(read_text_file(out) == all);
  CHECK_THAT(read_text_file(desk.path("a.html")), has("These gates.") && has("东门"));
  CHECK_THAT(read_text_file(desk.path("sqlscout/audit.jsonl")), has(R"("tool":"export")"));

  Asking full(model, desk.environment, {"--out", out, "Long gates?"}, "ask", on_full_disk);
  CHECK(full.finish() == 1);
  CHECK_THAT(full.answer, has("rows.csv was not written"));
  CHECK(Asking(model, desk.environment, {"--out", out, "Hi"}).finish() == 1);
  CHECK(read_text_file(out) == all);

  const std::size_t requests = model.requests().size();
  Asking elsewhere(model, desk.environment, {"--out", out, "--mcp-config", "mcp.json", "Which gates?"});
  CHECK(elsewhere.finish() == 1);
  CHECK_THAT(elsewhere.steps.text(), has("cannot be exported with --mcp-config"));
  CHECK(Asking(model, desk.environment, {"--out", desk.path("missing/rows.csv"), "Which gates?"}).finish() == 1);
  CHECK(Asking(model, desk.environment, {"--out", out, "--file", out, "Which gates?"}).finish() == 1);
  CHECK(model.requests().size() == requests);
}

TEST_CASE("chat edits lines at a terminal, outlives Ctrl-C, and saves what it is told") {
  Desk desk;
  desk.environment.insert(
      {{"SQLSCOUT_NOTES", desk.folder.path()}, {"TERM", "xterm"}, {"LC_ALL", "C"}, {"SHELL", "/bin/sh"}});
  const StandInModel model({ScriptedReply{.hangs = true}, runs("SELECT name FROM gate"), says("These gates.")});
  Asking chat(model, desk.environment, {}, "chat", at_terminal);
  const auto type = [&](const std::string& keys, const std::string& awaited) {
    Wire(chat.process.input(), -1).write(keys);
    const bool came = chat.read_until(awaited);
    INFO(chat.answer);
    REQUIRE(came);
  };
  const auto enter = [&](const std::string& keys, const std::string& awaited) {
    type(keys, awaited);
    type("", "? ");
    type("\x0c", "? ");  // The prompt comes just before the terminal is raw, and its redrawing after.
  };
  enter("", "/help");
  enter("dropped\x03", "^C");
  type("有哪些车\x7f门？\r", "asking");
  REQUIRE(becomes_true([&] { return model.requests().size() == 1; }));
  enter("\x03", "Cancelled");
  enter("/good\r", "needs an answer");
  enter("\x1b[A\x1b[A\r", "These gates.");
  CHECK_THAT(last_request(model), has("有哪些门？") && !has("dropped"));
  enter("/good\r", "Saved");
  enter("/note 门 means gate\r", "Saved");
  type("\x04", "\n");
  CHECK(chat.finish() == 0);

  std::string notes;
  for (const auto& file : std::filesystem::directory_iterator(desk.path("saved"))) notes += read_text_file(file.path());
  CHECK_THAT(notes, has("有哪些门？") && has("SELECT name FROM gate") && has("门 means gate"));
  CHECK_THAT(read_text_file(desk.path("sqlscout/history")), has("\n有哪些门？\n"));
}

TEST_CASE("chat keeps a question with its clarification and date, and takes paths as a shell would") {
  Desk desk;
  desk.environment.insert({{"SQLSCOUT_NOTES", desk.folder.path()}, {"HOME", desk.folder.path()}});
  const StandInModel model({says("CLARIFY: By what?"), runs("SELECT name FROM gate"), says("These gates.")});
  Asking chat(model, desk.environment, {"--as-of", "2024-02-29"}, "chat");
  Wire(chat.process.input(), -1).write("Best gate?\nby name\n/good\n/out \"~/a b.csv\"\n/report ~/a.html\n/exit\n");
  REQUIRE(chat.finish() == 0);
  CHECK_THAT(read_text_file(std::filesystem::directory_iterator(desk.path("saved"))->path()),
             has("Best gate? (by name) (as of 2024-02-29)"));
  CHECK_THAT(read_text_file(desk.path("a b.csv")), has("东门"));
  CHECK_THAT(read_text_file(desk.path("a.html")), has("<h1>Best gate? (by name)</h1>"));
}

TEST_CASE("ask says that a question back writes no file") {
  const Desk desk;
  const StandInModel model({says("CLARIFY: By what?")});
  Asking run(model, desk.environment, {"--out", desk.path("rows.csv"), "Best gate?"});
  CHECK(run.finish() == 3);
  CHECK_THAT(run.steps.text(), has("rows.csv was not written"));
}

constexpr const char* gate_exam = R"({"question": "How many gates?", "sql": "SELECT COUNT(*) FROM gate"}
{"question": "Unscorable", "sql": "SELECT id FROM gate WHERE id > 9"}
{"question": "Which gates?", "sql": "SELECT name FROM gate", "sql_alternatives": ["SELECT id FROM gate"]}
{"question": "The last gate?", "sql": "SELECT MAX(id) FROM gate"}
)";

TEST_CASE("eval scores whole results, and goes on after a kill") {
  const Desk desk;
  const ScratchFile file(gate_exam);
  const std::vector<std::string> arguments{file.path(), "--json", "--max-rows", "1", "--results", desk.path("results")};
  {
    const StandInModel model({runs("SELECT SUM(1.0) FROM gate"), says("Counted."), {.hangs = true}});
    Asking run(model, desk.environment, arguments, "eval");
    REQUIRE(becomes_true([&] { return model.requests().size() == 3; }));
    run.process.signal(SIGKILL);
    run.finish();
  }
  const StandInModel model({runs("SELECT 7, id FROM gate ORDER BY id DESC"), says("These."),
                            runs("SELECT MIN(id) FROM gate"), says("This.")});
  Asking run(model, desk.environment, arguments, "eval");
  REQUIRE(run.finish() == 0);
  const nlohmann::json summary = nlohmann::json::parse(run.answer);
  CHECK(summary.at("scored") == 3);
  CHECK(summary.at("correct") == 2);
  CHECK(summary.at("extra_columns") == 1);
  CHECK(summary.at("unscored") == 1);
  CHECK(model.requests().size() == 4);
}

TEST_CASE("eval's baseline has the whole schema and one try, or is only counted") {
  const Desk desk;
  const std::string other = shared_server().create_database("CREATE TABLE far (x INT); CREATE TABLE wide (y INT)");
  const ScratchFile file(
      gate_exam + nlohmann::json{{"question", "Far?"}, {"sql", "SELECT COUNT(*) FROM far"}, {"db", other}}.dump());
  const StandInModel model({says("```sql\nSELECT COUNT(*) FROM gate\n```"), says("```sql\nSELECT nothing\n```"),
                            refuses(404, "gone"), says("```sql\nSELECT 0\n```")});
  Asking run(model, desk.environment, {file.path(), "--baseline", "--results", desk.path("results")}, "eval");
  REQUIRE(run.finish() == 0);
  CHECK_THAT(run.answer, has("50.0% (2 of 4; 95% interval 15% to 85%)") && has("failed request: 1"));
  CHECK(model.requests().size() == 4);
  CHECK_THAT(last_request(model), has("wide") && !has("gate") && !has("execute_readonly_sql"));

  Asking counting(model, desk.environment, {file.path(), "--count-input", "--json", "--sample", "2"}, "eval");
  REQUIRE(counting.finish() == 0);
  CHECK(nlohmann::json::parse(counting.answer).at("questions") == 2);
  CHECK(nlohmann::json::parse(counting.answer).at("input_tokens") > 50);
  CHECK(model.requests().size() == 4);
}

}  // namespace
}  // namespace sqlscout::test
