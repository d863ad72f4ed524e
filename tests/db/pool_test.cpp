#include <future>
#include <set>

#include "helpers.hpp"
#include "relay.hpp"

namespace sqlscout::test {
namespace {

std::string connections_to(TestServer& server, const std::string& database) {
  return server.value(fmt::format(
      "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE DB = '{}' AND ID <> CONNECTION_ID()", database));
}

}  // namespace

TEST_CASE("calls share at most max_connections") {
  Unguarded client({.login = shared_server().login(), .limits = {.max_connections = 2}});
  std::vector<std::future<std::string>> calls(8);
  for (auto& call : calls) {
    call = std::async(std::launch::async, [&] { return client.value("SELECT CONNECTION_ID(), SLEEP(0.02)"); });
  }
  std::set<std::string> connections;
  for (auto& call : calls) connections.insert(call.get());
  CHECK(connections.size() <= 2);
}

TEST_CASE("waiting for a connection ends at the deadline") {
  Unguarded client({.login = shared_server().login(), .limits = {.max_connections = 1}});
  client.pool.use(ample(), [&](db::Session&) {
    CHECK_THAT(outcome([&] { client.rows("SELECT 1", Deadline::after(20ms)); }), has("SQLSCOUT_MAX_CONNECTIONS"));
  });
  CHECK(client.value("SELECT 1") == "1");
}

TEST_CASE("a dropped connection is replaced unnoticed") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  const std::string database = server.create_database();
  Unguarded client(server.settings(database));
  server.run("KILL " + client.value("SELECT CONNECTION_ID()"));
  REQUIRE(eventually([&] { return connections_to(server, database) == "0"; }));
  Collector result;
  client.stream("SELECT 7", result);
  CHECK(result.header.size() == 1);
  CHECK(result.rows == Rows{{"7"}});
}

TEST_CASE("an idle connection is closed") {
  TestServer& server = shared_server();
  const std::string database = server.create_database();
  Unguarded client(server.settings(database), {.kept = 50ms});
  CHECK(client.value("SELECT 1") == "1");
  CHECK(eventually([&] { return connections_to(server, database) == "0"; }));
  CHECK(client.value("SELECT 1") == "1");
}

TEST_CASE("an idle connection that leads nowhere is replaced unnoticed") {
  const Login login = shared_server().login();
  Relay network({*login.port});
  Unguarded client({.login = network.reroute(login)}, {.trusted = 0ms});
  const std::string first = client.value("SELECT CONNECTION_ID()");
  network.silence();
  CHECK(client.value("SELECT CONNECTION_ID()") != first);
}

TEST_CASE("a query is one round trip") {
  const Login login = shared_server(GENERATE(from_range(flavours()))).login();
  const Relay network({*login.port});
  Unguarded client({.login = network.reroute(login)}, {.trusted = 60s});
  client.rows("SELECT 1", Deadline::after(10s));
  const int before = network.requests();
  for (int i = 0; i < 5; ++i) client.rows("SELECT 1", Deadline::after(10s));
  CHECK(network.requests() - before == 5);
}

}  // namespace sqlscout::test
