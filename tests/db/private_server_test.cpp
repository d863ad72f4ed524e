#include "db/private_server.hpp"

#include "harness/catch.hpp"
#include "harness/servers.hpp"

namespace sqlscout::test {

TEST_CASE("a private server has no port unless asked, and leaves nothing behind") {
  std::filesystem::path socket;
  {
    const db::PrivateServer server;
    socket = server.login().socket;
    server.run_script("CREATE DATABASE d; CREATE TABLE d.t (a INT); INSERT INTO d.t VALUES (NULL);\n");
    CHECK(server.connect().run("SELECT a, @@skip_networking FROM d.t") == TestServer::Rows{{"NULL", "1"}});
    CHECK_THROWS_WITH(server.run_script("SELECT 1; SELECT * FROM d.missing; SELECT 2"), has("1146"));
  }
  CHECK_FALSE(std::filesystem::exists(socket.parent_path()));
}

TEST_CASE("a private server with a port has no account without a password") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  CHECK(server.value("SELECT COUNT(*) FROM mysql.user WHERE user IN ('root', '') AND authentication_string = ''") ==
        "0");
}

TEST_CASE("a private server that cannot start says why") {
  CHECK_THROWS_WITH(db::PrivateServer({.program = "no-such-server"}), has("not installed"));
  CHECK_THROWS_WITH(TestServer(Flavour::mariadb, {"--no-such-option"}), has("no-such-option"));
}

}  // namespace sqlscout::test
