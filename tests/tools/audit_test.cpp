#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <set>

#include "harness/scratch_file.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "tools/audit_file.hpp"
#include "tools/caller.hpp"

namespace sqlscout::test {
namespace {

struct AuditFolder {
  ~AuditFolder() { std::filesystem::remove_all(folder); }

  // Of every file in the folder. A torn line fails to parse.
  [[nodiscard]] std::vector<nlohmann::json> lines() const {
    std::vector<nlohmann::json> all;
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      CHECK(file.status().permissions() == std::filesystem::perms(0600));
      for (const std::string& line : split(read_text_file(file.path()), '\n'))
        all.push_back(nlohmann::json::parse(line));
    }
    return all;
  }

  ScratchFile name;
  std::string folder = name.path() + ".d";
  std::string path = folder + "/audit.jsonl";
};

pid_t in_child_process(const std::function<void()>& work) {
  const pid_t child = ::fork();
  if (child != 0) return child;
  try {
    work();
  } catch (const Error&) {
    ::_exit(1);
  }
  ::_exit(0);
}

int exit_code_of_child(pid_t child) {
  int status = 0;
  ::waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace

TEST_CASE("audit: each call is one line, without values") {
  const AuditFolder log;
  const SourceSettings shop = shop_on(GENERATE(from_range(flavours())));
  tools::Toolbox toolbox(Settings{.source = shop, .audit = {.file = log.path}});
  const server::Call call{.client = "an\neditor"};
  const std::string forging = "SELECT name FROM customers -- \"}\r\n-- {\"v\":1}\u2028";
  toolbox.call_tool("execute_readonly_sql", {{"sql", forging}}, call);
  toolbox.call_tool("execute_readonly_sql", {{"sql", "DELETE FROM orders"}}, call);
  toolbox.call_tool("valid_sql", {{"sql", std::string(70'000, 'x')}, {"colour", 1}}, call);
  toolbox.call_tool("get_table_schema", {{"table_names", {"customers"}}, {"sample_rows", 2}}, call);
  toolbox.call_tool("no_such_tool", nlohmann::json::object(), call);
  toolbox.list_resources({}, call);
  CHECK_THROWS(toolbox.list_resources("no cursor", call));
  toolbox.read_resource("sqlscout://schema/" + shop.login.database + "/orders", call);
  toolbox.read_resource("sqlscout://schema/mysql/user", call);

  const auto lines = log.lines();
  std::vector<std::string> verdicts;
  for (const auto& line : lines) {
    verdicts.push_back(line.at("verdict"));
    CHECK((line.at("v") == 1 && line.at("client") == "an\neditor" && line.at("duration_us").is_number()));
  }
  REQUIRE(join(verdicts, " ") ==
          "ok refused invalid_argument ok invalid_argument ok invalid_argument ok unknown_table");
  CHECK(lines[0].at("sql") == forging);
  CHECK(lines[0].at("rows") == 3);
  CHECK(lines[2].at("sql_bytes") == 70'000);
  CHECK(lines[3].at("tables") == nlohmann::json::array({shop.login.database + ".customers"}));
  CHECK(lines[7].at("tool") == "resources/read");
  CHECK(!read_text_file(log.path).contains("Ada"));
}

TEST_CASE("audit: a log that cannot be written stops calls only when it is required") {
  const AuditFolder log;
  const bool required = GENERATE(false, true);
  const Settings settings{.source = shop_on(Flavour::mariadb),
                          .audit = {required ? AuditMode::required : AuditMode::on, log.path}};
  tools::Toolbox toolbox(settings);
  const auto ask = [&] { return toolbox.call_tool("execute_readonly_sql", {{"sql", "SELECT 4711"}}, {}).value().text; };
  std::filesystem::remove(log.path);
  std::filesystem::create_directory(log.path);
  CHECK_THAT(ask(), has(required ? "Cannot write the audit log " + log.path : "4711"));
  if (required) CHECK_THROWS_WITH(tools::Toolbox(settings), has("SQLSCOUT_AUDIT_FILE"));
  std::filesystem::remove(log.path);
  CHECK_THAT(ask(), has("4711"));
  CHECK(log.lines().at(0).at("unlogged_before") == 1);
}

TEST_CASE("audit: processes that share a rotating log lose no line") {
  const AuditFolder log;
  std::vector<pid_t> children(4);
  for (pid_t& child : children) {
    child = in_child_process([&] {
      tools::AuditFile file(log.path, {.bytes = 3000, .older_files = 60});
      for (int i = 0; i < 1000; ++i) file.append(fmt::format("{{\"v\":\"{} {}\"}}\n", ::getpid(), i));
    });
  }
  for (const pid_t child : children) CHECK(exit_code_of_child(child) == 0);
  const auto lines = log.lines();
  CHECK(lines.size() == 4000);
  CHECK(std::set(lines.begin(), lines.end()).size() == 4000);
  CHECK(std::filesystem::exists(log.path + ".10"));
}

TEST_CASE("audit: half a line does not stay") {
  const AuditFolder log;
  tools::AuditFile file(log.path);
  file.append("{\"v\":1}\n");
  SECTION("on a full disk") {
    const pid_t child = in_child_process([&] {
      const rlimit limit{12, 12};
      ::setrlimit(RLIMIT_FSIZE, &limit);
      tools::AuditFile(log.path).append("{\"v\":2}\n");
    });
    CHECK(exit_code_of_child(child) == 1);
    CHECK(read_text_file(log.path) == "{\"v\":1}\n");
  }
  SECTION("after a kill") {
    std::ofstream(log.path, std::ios::app) << GENERATE("{", R"({"v":2,"sql":"SEL)");
    file.append("{\"v\":3}\n");
    CHECK(read_text_file(log.path) == "{\"v\":1}\n{\"v\":3}\n");
  }
  SECTION("unless it is someone else's text") {
    std::ofstream(log.path, std::ios::app) << "a note";
    file.append("{\"v\":3}\n");
    CHECK(read_text_file(log.path) == "{\"v\":1}\na note\n{\"v\":3}\n");
  }
}

}  // namespace sqlscout::test
