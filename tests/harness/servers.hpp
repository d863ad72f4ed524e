// Real database servers for tests: MariaDB always, and MySQL when SQLSCOUT_TEST_MYSQLD names a mysqld.
//
//   TestServer& server = shared_server(GENERATE(from_range(flavours())));
//   const std::string database = server.create_database("CREATE TABLE t (id INT); INSERT INTO t VALUES (1)");
//   db::Source source(server.settings(database));
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "db/private_server.hpp"

namespace sqlscout::test {

enum class Flavour : std::uint8_t { mariadb, mysql };

// Those that can run here. Says so, once, when MySQL cannot.
const std::vector<Flavour>& flavours();

// Construct one for special options, or to stop and restart it: TestServer(flavour, {"--lower-case-table-names=1"}).
// It listens on a loopback port as well as on its socket.
class TestServer {
 public:
  using Rows = db::AdminSession::Rows;

  explicit TestServer(Flavour flavour, std::vector<std::string> options = {});

  [[nodiscard]] bool is_mariadb() const { return server_.is_mariadb(); }
  [[nodiscard]] std::string name() const { return is_mariadb() ? "MariaDB" : "MySQL"; }

  // Statements separated by semicolons, on one lasting connection as root. Returns the last result; NULL reads "NULL".
  Rows run(std::string_view script);
  // The first cell of that result.
  std::string value(std::string_view query) { return run(query).at(0).at(0); }
  // Another connection as root, for holding a lock or for another thread.
  [[nodiscard]] db::AdminSession connect() const { return server_.connect(); }
  // Makes a database with a new name, makes it run()'s default, runs `script` and returns the name.
  std::string create_database(std::string_view script = {});

  // As root over TCP. Other accounts should be created for the host '%'.
  [[nodiscard]] Login login(const std::string& database = {}) const;
  [[nodiscard]] SourceSettings settings(const std::string& database = {}) const { return {.login = login(database)}; }
  // The same as MYSQL_* variables, for a child process.
  [[nodiscard]] std::map<std::string, std::string> environment(const std::string& database = {}) const;
  [[nodiscard]] std::string socket() const { return server_.socket(); }

  void stop();
  void start() { server_.start(); }
  // SIGSTOP freezes the server, and SIGCONT thaws it.
  void signal(int number) const { server_.signal(number); }

 private:
  db::PrivateServer server_;
  std::optional<db::AdminSession> admin_;
  int databases_ = 0;
};

// Started on first use, from the main thread, and shared by the whole test program: leave its settings as they were.
TestServer& shared_server(Flavour flavour = Flavour::mariadb);

// A self-signed certificate for `host`, and the options that make a server use the one for "localhost".
std::string test_certificate(const std::string& host = "localhost");
std::vector<std::string> tls_options();

}  // namespace sqlscout::test
