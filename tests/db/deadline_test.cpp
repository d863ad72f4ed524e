#include <csignal>
#include <future>

#include "helpers.hpp"
#include "relay.hpp"

namespace sqlscout::test {
namespace {

// It sends nothing for minutes, so the server does not notice a closed socket.
constexpr const char* runaway = "SELECT BENCHMARK(100000000000, MD5('runaway'))";

int runaways(TestServer& server) {
  return std::stoi(server.value(
      "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE INFO LIKE '%runaway%' AND ID <> CONNECTION_ID()"));
}

// So that only a KILL can end a runaway while the test looks on.
SourceSettings patient(Login login) { return {.login = std::move(login), .limits = {.timeout = 120s}}; }

}  // namespace

TEST_CASE("a statement ends on the server at its deadline") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  Unguarded client(patient(server.login()));
  for (const char* sql : {runaway, "SELECT SLEEP(100), 'runaway'"}) {
    REQUIRE(client.value("SELECT 1") == "1");
    CHECK_THAT(outcome([&] { client.rows(sql, Deadline::after(100ms)); }), has("timeout: "));
    CHECK(eventually([&] { return runaways(server) == 0; }, 3s));
  }
}

TEST_CASE("a cancelled statement ends on the server, however early the request comes") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  Unguarded client(patient(server.login()));
  for (const auto delay : {0us, 20us, 50us, 100us, 200us, 1000us, 50000us}) {
    REQUIRE(client.value("SELECT 1") == "1");
    std::stop_source stop;
    const std::jthread canceller([&] {
      std::this_thread::sleep_for(delay);
      stop.request_stop();
    });
    CHECK_THAT(outcome([&] { client.rows(runaway, Deadline::after(60s, stop.get_token())); }), has("cancelled: "));
    CHECK(eventually([&] { return runaways(server) == 0; }, 3s));
  }
}

TEST_CASE("a prepare that waits for a lock ends at its deadline") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  Unguarded client(patient(server.login(server.create_database("CREATE TABLE runaway (a INT)"))));
  // An open transaction holds up the ALTER, and the waiting ALTER holds up everyone else.
  server.run("BEGIN; SELECT * FROM runaway");
  const std::jthread altering(
      [&] { server.connect().run(fmt::format("ALTER TABLE {}.runaway ADD b INT", client.settings.login.database)); });
  CHECK(eventually([&] {
    return server.value("SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE STATE LIKE '%metadata lock'") == "1";
  }));
  const auto prepare = [](db::Session& session) {
    session.connection().prepare("SELECT * FROM runaway", Deadline::after(100ms));
  };
  CHECK_THAT(outcome([&] { client.pool.use(ample(), prepare); }), has("timeout: "));
  CHECK(eventually([&] { return runaways(server) == 1; }, 2s));
  server.run("COMMIT");
}

TEST_CASE("an unwanted rest is read if it is short and killed if not") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  Unguarded client(patient(server.login(server.create_database(
      "CREATE TABLE d (n INT); INSERT INTO d VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)"))));
  const std::string connection = client.value("SELECT CONNECTION_ID()");
  Collector few;
  few.wanted = 3;
  client.stream("SELECT n FROM d", few);
  CHECK(few.rows.size() == 3);
  CHECK(client.value("SELECT CONNECTION_ID()") == connection);

  for (const char* sql : {"SELECT REPEAT('runaway', 100000) FROM d a, d b, d c, d e, d f",
                          "SELECT REPEAT('runaway', 10000), IF(n = 5, SLEEP(100), 0) FROM d"}) {
    INFO(server.name() << ' ' << sql);
    Collector one;
    one.wanted = 1;
    client.stream(sql, one);
    CHECK(one.rows.size() == 1);
    CHECK(eventually([&] { return runaways(server) == 0; }, 3s));
  }
}

TEST_CASE("behind a load balancer, the same id on another node is spared") {
  TestServer ours(Flavour::mariadb);
  TestServer other(Flavour::mariadb);
  for (TestServer* node : {&ours, &other}) node->run("CREATE USER reader IDENTIFIED BY 'p'");
  Login login = ours.login();
  login.user = "reader";
  login.password = "p";
  Login direct = login;
  direct.port = other.login().port;
  Unguarded bystander(patient(direct));
  // Both nodes are new, so the two connections get the same id once the counters are level.
  const auto next_id = [](TestServer& node) { return std::stoi(node.connect().run("SELECT CONNECTION_ID()")[0][0]); };
  for (TestServer* node : {&ours, &other}) {
    while (next_id(*node) < 20) {
    }
  }
  const Relay balancer({*login.port, *direct.port, *direct.port});
  Unguarded client(patient(balancer.reroute(login)));
  REQUIRE(client.value("SELECT CONNECTION_ID()") == bystander.value("SELECT CONNECTION_ID()"));

  std::stop_source stop;
  auto bystanding = std::async(std::launch::async, [&] {
    return outcome([&] { bystander.rows(runaway, Deadline::after(60s, stop.get_token())); });
  });
  CHECK(eventually([&] { return runaways(other) == 1; }));
  CHECK_THAT(outcome([&] { client.rows(runaway, Deadline::after(100ms)); }), has("timeout: "));
  CHECK(eventually([&] { return runaways(ours) == 0; }, 3s));
  CHECK(runaways(other) == 1);
  stop.request_stop();
  CHECK_THAT(bystanding.get(), has("cancelled: "));
}

TEST_CASE("calls end while the server is frozen or down, and work once it is back") {
  TestServer server(Flavour::mariadb);
  Unguarded client(server.settings());
  REQUIRE(client.value("SELECT 1") == "1");
  server.signal(SIGSTOP);
  std::this_thread::sleep_for(50ms);
  CHECK_THAT(outcome([&] { client.rows("SELECT 1", Deadline::after(100ms)); }), has("timeout: "));
  CHECK_THAT(outcome([&] { client.rows("SELECT 1", Deadline::after(100ms)); }), has("did not answer in time"));
  server.signal(SIGCONT);
  CHECK(client.value("SELECT 1") == "1");
  server.stop();
  CHECK_THAT(outcome([&] { client.rows("SELECT 1"); }), has("connection: ") && has("MYSQL_HOST"));
  server.start();
  CHECK(client.value("SELECT 1") == "1");
}

}  // namespace sqlscout::test
