#include "host/mcp_config.hpp"

#include <cstdlib>

#include "harness/catch.hpp"
#include "harness/scratch_file.hpp"

namespace sqlscout::test {
namespace {

std::vector<host::ServerEntry> servers_in(const std::string& text) {
  return host::read_mcp_config(ScratchFile(text).path());
}

TEST_CASE("Both shapes of mcp.json are read, as editors save them") {
  ::setenv("SQLSCOUT_TEST_SECRET", "${kept}", 1);
  const std::string key = GENERATE("mcpServers", "servers");
  const auto servers = servers_in("\xEF\xBB\xBF{\r\n// A comment\r\n\"" + key +
                                  R"(": {
    "z": {"type": "stdio", "command": "run", "args": ["a b", "${SQLSCOUT_TEST_UNSET:-c}"],
          "env": {"PORT": 3306, "PASSWORD": "${env:SQLSCOUT_TEST_SECRET}"}},
    "off": {"command": "run", "disabled": true},
    "a": {"command": "other"}}})"
                                  "\r\n");
  REQUIRE(servers.size() == 2);
  CHECK(servers[0].name == "z");
  CHECK(servers[0].command.arguments == std::vector<std::string>{"run", "a b", "c"});
  CHECK(servers[0].command.environment.at("PORT") == "3306");
  CHECK(servers[0].command.environment.at("PASSWORD") == "${kept}");
}

TEST_CASE("A faulty mcp.json is explained without quoting its values") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"", "names no servers"},
      {"```json\n{}\n```", "```"},
      {"{\n\"a\": \"hunter2\n}", "line 2"},
      {"[]", "names no servers"},
      {std::string(100'000, '['), "nested"},
      {R"({"mcpServers": {}})", "no enabled server"},
      {R"({"mcpServers": {"db": "hunter2"}})", R"("db" has no "command")"},
      {R"({"mcpServers": {"db": {"command": "x", "args": "hunter2"}}})", "list"},
      {R"({"mcpServers": {"db": {"command": "x", "env": {"P": ["hunter2"]}}}})", "string for P"},
      {R"({"mcpServers": {"db": {"command": "${SQLSCOUT_TEST_UNSET}"}}})", "SQLSCOUT_TEST_UNSET, which is not set"},
      {R"({"servers": {"db": {"command": "${input:password}"}}})", "only an editor"},
  }));
  CHECK_THROWS_WITH(servers_in(text), has(cause) && !has("hunter2"));
}

}  // namespace
}  // namespace sqlscout::test
