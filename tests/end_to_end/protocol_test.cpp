// What the built program does without any database.
#include "harness/catch.hpp"
#include "served_program.hpp"
#include "server/limits.hpp"

namespace sqlscout::test {
namespace {

NamedValues absent_database() { return {{"MYSQL_SOCKET", SQLSCOUT_BUILD_DIR "/no-such.sock"}}; }

}  // namespace

TEST_CASE("the program introduces itself without a database") {
  ServedProgram program(absent_database());
  program.wire.write(R"({"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18"}})"
                     "\r\n"
                     R"({"jsonrpc":"2.0","id":1,"method":"tools/list"})"
                     "\n"
                     R"({"jsonrpc":"2.0","id":2,"method":"prompts/list"})");
  program.process.close_input();
  CHECK_THAT(program.wire.read()["result"]["instructions"].get<std::string>(), has("search_schema_docs"));
  const nlohmann::json tools = program.wire.read()["result"]["tools"];
  CHECK(tools.size() == 5);
  CHECK(tools.dump().size() < 3000);
  CHECK_FALSE(program.wire.read()["result"]["prompts"].empty());
  CHECK(program.wire.read().is_null());
  CHECK(program.exit_code() == 0);
}

TEST_CASE("the program goes on after malformed, deep and huge messages") {
  ServedProgram program(absent_database());
  program.wire.write("{oops\n" + std::string(100'000, '[') + '\n');
  program.wire.write(R"({"sql":")" + std::string(server::max_message_bytes, 'x') + "\",\"id\":7}\n");
  program.wire.request(8, "tools/list");
  CHECK(program.wire.read()["error"]["code"] == -32700);
  CHECK(program.wire.read()["error"]["code"] == -32600);
  CHECK(program.wire.read()["id"] == 7);
  CHECK(program.wire.read()["result"]["tools"].size() == 5);
}

TEST_CASE("a bad command line is explained on stderr, without its password") {
  const auto [flag, advice] = GENERATE(table<std::string, std::string>({{"--password=hunter2", "MYSQL_PASSWORD"},
                                                                        {"-phunter2", "Unknown flag -p."},
                                                                        {"mysql://a:hunter2@db", "--help"},
                                                                        {"--dsn=a:hunter2@db", "--dsn must be"}}));
  ServedProgram program(absent_database(), {flag});
  CHECK(program.wire.read().is_null());
  CHECK(program.exit_code() == 1);
  CHECK_THAT(program.log(), has(advice) && !has("hunter2"));
}

}  // namespace sqlscout::test
