#include "harness/servers.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "support/error.hpp"

namespace sqlscout::test {
namespace {

constexpr const char* server_cache = SQLSCOUT_BUILD_DIR "/test-servers";

std::string mysqld_program() {
  const char* const program = std::getenv("SQLSCOUT_TEST_MYSQLD");
  return program != nullptr ? program : "";
}

}  // namespace

const std::vector<Flavour>& flavours() {
  static const std::vector<Flavour> available = []() -> std::vector<Flavour> {
    if (!mysqld_program().empty()) return {Flavour::mariadb, Flavour::mysql};
    std::cerr << "SKIPPED: the tests on MySQL, because SQLSCOUT_TEST_MYSQLD does not name a mysqld.\n";
    return {Flavour::mariadb};
  }();
  return available;
}

TestServer::TestServer(Flavour flavour, std::vector<std::string> options)
    : server_({.program = flavour == Flavour::mariadb ? "mariadbd" : mysqld_program(),
               .options = std::move(options),
               .tcp = true,
               .cache_folder = server_cache}) {}

TestServer::Rows TestServer::run(std::string_view script) {
  if (!admin_) admin_ = connect();
  return admin_->run(script);
}

std::string TestServer::create_database(std::string_view script) {
  std::string database = fmt::format("scratch{}", ++databases_);
  run(fmt::format("CREATE DATABASE {0}; USE {0}", database));
  if (!script.empty()) run(script);
  return database;
}

Login TestServer::login(const std::string& database) const {
  Login root = server_.login();
  root.database = database;
  return root;
}

std::map<std::string, std::string> TestServer::environment(const std::string& database) const {
  const Login root = login(database);
  return {{"MYSQL_HOST", root.host},
          {"MYSQL_PORT", std::to_string(root.port.value_or(0))},
          {"MYSQL_SOCKET", ""},
          {"MYSQL_USER", root.user},
          {"MYSQL_PASSWORD", root.password},
          {"MYSQL_DATABASE", database}};
}

void TestServer::stop() {
  admin_.reset();
  server_.stop();
}

TestServer& shared_server(Flavour flavour) {
  static std::map<Flavour, TestServer> servers;
  return servers.try_emplace(flavour, flavour).first->second;
}

std::string test_certificate(const std::string& host) {
  namespace fs = std::filesystem;
  // The key and the certificate share one file, so that both appear at once.
  std::string path = fmt::format("{}/{}.pem", server_cache, host);
  if (fs::exists(path)) return path;
  fs::create_directories(server_cache);
  const std::string aside = fmt::format("{}.{}", path, ::getpid());
  Process openssl({.arguments = {"openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "3650", "-subj",
                                 "/CN=" + host, "-keyout", aside, "-out", aside},
                   .log_file = "/dev/null"});
  if (openssl.wait(std::chrono::minutes(1)) != 0) fail(ErrorKind::internal, "openssl could not write {}.", aside);
  std::error_code another_was_first;
  fs::create_hard_link(aside, path, another_was_first);
  fs::remove(aside);
  return path;
}

std::vector<std::string> tls_options() {
  const std::string file = test_certificate();
  return {"--ssl-cert=" + file, "--ssl-key=" + file};
}

}  // namespace sqlscout::test
