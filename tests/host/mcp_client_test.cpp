#include "host/mcp_client.hpp"

#include <fmt/core.h>

#include "harness/catch.hpp"
#include "harness/scratch_file.hpp"
#include "host/json.hpp"
#include "host/toolbox.hpp"

namespace sqlscout::test {
namespace {

using host::McpClient;

Deadline in_time() { return Deadline::after(std::chrono::seconds(30)); }

// A server played by the shell. `hear` copies one message to the file $1, and `say ID MEMBERS` sends one.
Command scripted_server(const std::string& script, const ScratchFile& heard) {
  const std::string functions = R"(
    heard=$1
    hear() { read -r line && printf '%s\n' "$line" >> "$heard"; }
    say() { printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$1" "$2"; }
    modern() { hear; say 1 '"result":{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}'; }
    legacy() { hear; say 2 '"result":{"protocolVersion":"2024-11-05","capabilities":{"tools":{}},"instructions":"Hi"}'; hear; }
    text() { say "$1" '"result":{"content":[{"type":"text","text":"'"$2"'"}]}'; }
  )";
  return {.arguments = {"sh", "-c", functions + script, "server", heard.path()}};
}

TEST_CASE("A stateless server gets the revision with every request, and no handshake") {
  const ScratchFile heard;
  McpClient client(scripted_server("modern; hear; text 2 pong", heard), in_time());
  CHECK(client.call_tool("ping", {}, in_time()).text == "pong");
  CHECK_THAT(heard.text(), !has("initialize") && has(R"("2026-07-28"},"arguments":{},"name":"ping")"));
}

TEST_CASE("An older server gets the handshake, however it takes the probe") {
  const std::string opening = GENERATE(R"(hear; say 1 '"error":{"code":-32601,"message":"?"}';)",
                                       R"([ -s "$heard" ] || { hear; exit 1; };)", "hear;");
  const ScratchFile heard;
  McpClient client(scripted_server(opening + "legacy; hear; text 3 pong", heard), in_time());
  CHECK(client.revision() == "2024-11-05");
  CHECK(client.instructions() == "Hi");
  CHECK(client.call_tool("ping", {}, in_time()).text == "pong");
  CHECK_THAT(heard.text(), has("notifications/initialized") && has(R"("params":{"arguments":{},"name":"ping"})"));
}

TEST_CASE("A server of a later revision is named as such") {
  const ScratchFile heard;
  const auto server =
      scripted_server(R"(hear; say 1 '"error":{"code":-32022,"data":{"supported":["2031-01-01"]}}')", heard);
  CHECK_THROWS_WITH(McpClient(server, in_time()), has("2031-01-01"));
}

TEST_CASE("Noise, pings and pages do not disturb a listing") {
  const ScratchFile heard;
  McpClient client(scripted_server(R"(
    echo 'Starting...'; echo '[1]'; echo '{"level":"info"}'; modern
    hear; say '"p"' '"method":"ping"'; hear; say 2 '"result":{"tools":[{"name":"a"}],"nextCursor":""}'
    hear; say 3 '"result":{"tools":[{"name":"b"}]}')",
                                   heard),
                   in_time());
  const auto tools = client.list_tools(in_time());
  REQUIRE(tools.size() == 2);
  CHECK(tools[1].name == "b");
  CHECK_THAT(heard.text(), has(R"({"id":"p","jsonrpc":"2.0","result":{}})") && has(R"("cursor":"")"));
}

TEST_CASE("A call that is given up is cancelled, and its late reply ignored") {
  const ScratchFile heard;
  McpClient client(scripted_server("modern; hear; hear; text 2 late; hear; text 3 fresh", heard), in_time());
  CHECK_THROWS_WITH(client.call_tool("slow", {}, Deadline::after(std::chrono::milliseconds(1))), has("in time"));
  CHECK(client.call_tool("quick", {}, in_time()).text == "fresh");
  CHECK_THAT(heard.text(), has(R"("notifications/cancelled","params":{"requestId":2})"));
}

TEST_CASE("A server's death is an error, even while a large request is being written") {
  const ScratchFile heard;
  McpClient client(scripted_server("modern; exit 7", heard), in_time());
  CHECK_THROWS_WITH(client.call_tool("a", {{"sql", std::string(200'000, 'x')}}, in_time()), has("exit code 7"));
}

TEST_CASE("Clashing and unacceptable tool names are replaced, and calls reach the right server") {
  const ScratchFile heard;
  const std::string lists = R"(modern; hear; say 2 '"result":{"tools":[{"name":"db.query"}]}';)";
  const std::vector<host::ServerEntry> servers{{"eu", scripted_server(lists + "hear", heard)},
                                               {"us west", scripted_server(lists + "hear; text 3 west", heard)}};
  host::Toolbox toolbox(servers, in_time());
  REQUIRE(toolbox.tools().size() == 2);
  CHECK(toolbox.tools()[0].name == "db_query");
  CHECK(toolbox.call({.name = "us_west_db_query", .arguments = "{}"}, in_time()).text == "west");
  CHECK_THAT(heard.text(), has(R"("name":"db.query")"));
}

TEST_CASE("Calls of one turn are all sent before any is answered") {
  const ScratchFile heard;
  const std::vector<host::ServerEntry> servers{{"db", scripted_server(R"(
    modern; hear; say 2 '"result":{"tools":[{"name":"q"}]}'
    hear; hear; hear; text 5 c; text 3 a; text 4 b
    hear; hear; hear; hear; hear; text 8 fresh)",
                                                                      heard)}};
  host::Toolbox toolbox(servers, in_time());
  const host::ToolCall call{.name = "q", .arguments = "{}"};
  const auto replies = toolbox.call_together(std::vector(3, call), in_time());
  CHECK(replies.at(0).text + replies.at(1).text + replies.at(2).text == "abc");

  std::stop_source interrupted;
  interrupted.request_stop();
  CHECK_THROWS_WITH(toolbox.call_together(std::vector(2, call), {in_time().at, interrupted.get_token()}),
                    has("Cancelled"));
  CHECK(toolbox.call(call, in_time()).text == "fresh");
  CHECK_THAT(heard.text(), has(R"({"requestId":6})") && has(R"({"requestId":7})"));
}

}  // namespace
}  // namespace sqlscout::test
