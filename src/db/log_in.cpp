#include "db/log_in.hpp"

#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <future>
#include <thread>

#include "db/errors.hpp"
#include "db/tls.hpp"

namespace sqlscout::db {
namespace {

constexpr unsigned secure_transport_required = 3159;

std::string address_of(const Login& login) {
  if (uses_unix_socket(login)) return login.socket.empty() ? "the default socket" : login.socket;
  return fmt::format("{}:{}", login.host.empty() ? "localhost" : login.host, login.port.value_or(MYSQL_PORT));
}

std::string_view address_advice(const Login& login) {
  return uses_unix_socket(login) ? "Check that the server is running, and MYSQL_SOCKET (or MYSQL_HOST and MYSQL_PORT)."
                                 : "Check that the server is running and reachable, and MYSQL_HOST and MYSQL_PORT.";
}

std::pair<ErrorKind, std::string_view> login_advice(unsigned code, const Login& login) {
  using enum ErrorKind;
  switch (code) {
    case 1045:
    case 1698:
      return {access_denied, ssl_mode_for(login) == SslMode::disabled && !uses_unix_socket(login)
                                 ? "Check MYSQL_USER and MYSQL_PASSWORD; if the account needs TLS, set "
                                   "MYSQL_SSL_MODE=required."
                                 : "Check MYSQL_USER and MYSQL_PASSWORD."};
    case 1044: return {access_denied, "Check MYSQL_DATABASE, or ask an administrator to grant SELECT on it."};
    case 1049:
    case 1102: return {configuration, "Check MYSQL_DATABASE."};
    case 1040:
    case 1203:
    case 1226: return {connection, "Try again later, or lower SQLSCOUT_MAX_CONNECTIONS."};
    case 1129:
    case 1130: return {access_denied, "Ask an administrator to let this machine connect."};
    case 1820:
    case 1862: return {access_denied, "Change the account's password, and update MYSQL_PASSWORD."};
    case 3118:
    case 3955:
    case 4151: return {access_denied, "Ask an administrator to unlock the account."};
    case 2005: return {connection, "Check MYSQL_HOST."};
    case 2026:
      return {connection,
              ssl_mode_for(login) >= SslMode::verify_ca
                  ? "Check that the server has TLS, and that its certificate fits MYSQL_SSL_CA and MYSQL_HOST."
                  : "Turn TLS on at the server or, on a network that you trust, set MYSQL_SSL_MODE=disabled."};
    case 1251:
    case 2059: return {configuration, "Use an account with caching_sha2_password or mysql_native_password."};
    case 2061:
    case secure_transport_required: return {configuration, "Set MYSQL_SSL_MODE=required."};
    default: return {connection, address_advice(login)};
  }
}

Handle log_in_blocking(Login login, unsigned timeout_seconds) {
  Handle handle = new_handle();
  const bool by_socket = uses_unix_socket(login);
  const unsigned protocol = by_socket ? MYSQL_PROTOCOL_SOCKET : MYSQL_PROTOCOL_TCP;
  mysql_options(handle.get(), MYSQL_OPT_PROTOCOL, &protocol);
  mysql_options(handle.get(), MYSQL_OPT_CONNECT_TIMEOUT, &timeout_seconds);
  mysql_options4(handle.get(), MYSQL_OPT_CONNECT_ATTR_ADD, "program_name", "sqlscout");
  configure_tls(handle.get(), ssl_mode_for(login), login.ssl_ca);
  const auto or_null = [](const std::string& text) { return text.empty() ? nullptr : text.c_str(); };
  if (mysql_real_connect(handle.get(), login.host.empty() ? "localhost" : login.host.c_str(), or_null(login.user),
                         login.password.c_str(), or_null(login.database), login.port.value_or(0),
                         by_socket ? or_null(login.socket) : nullptr, 0) != nullptr) {
    return handle;
  }
  const unsigned code = mysql_errno(handle.get());
  if (code == secure_transport_required && !login.ssl_mode) {
    login.ssl_mode = SslMode::required;
    return log_in_blocking(std::move(login), timeout_seconds);
  }
  const auto [kind, advice] = login_advice(code, login);
  throw LoginError(kind, code,
                   fmt::format("Cannot connect to the database at {}: {} (MySQL error {}). {}", address_of(login),
                               mysql_error(handle.get()), code, advice));
}

void check_authority_file(const Login& login) {
  if (ssl_mode_for(login) < SslMode::verify_ca || ::access(login.ssl_ca.c_str(), R_OK) == 0) return;
  if (login.ssl_ca.empty()) {
    fail(ErrorKind::configuration,
         "MYSQL_SSL_MODE asks to verify the server. Set MYSQL_SSL_CA to its authority's PEM file.");
  }
  fail(
      ErrorKind::configuration,
      "Verifying the server needs its authority's certificate, and '{}' cannot be read. Set MYSQL_SSL_CA to that file.",
      login.ssl_ca);
}

struct LoginAttempt {
  std::mutex mutex;
  std::condition_variable_any ended;
  bool over = false;
  std::packaged_task<Handle(Login, unsigned)> task{log_in_blocking};
};

}  // namespace

// Neither library can interrupt a name lookup or a handshake, so they run on a thread that can be left behind.
Handle log_in(const Login& login, const Deadline& deadline) {
  using namespace std::chrono;
  if (deadline.passed()) fail_late(deadline, "The call ran out of time before it reached the database. Try again.");
  check_authority_file(login);
  const auto timeout = std::min(ceil<seconds>(deadline.at - Deadline::Clock::now()) + seconds(1), seconds(30));
  const auto attempt = std::make_shared<LoginAttempt>();
  std::future<Handle> result = attempt->task.get_future();
  std::thread thread([attempt, login, timeout] {
    attempt->task(login, static_cast<unsigned>(timeout.count()));
    const std::scoped_lock lock(attempt->mutex);
    attempt->over = true;
    attempt->ended.notify_one();
  });

  std::unique_lock lock(attempt->mutex);
  const auto is_over = [&] { return attempt->over; };
  // After a cancellation the process may be exiting: a healthy login gets a moment to leave the TLS library first.
  if (attempt->ended.wait_until(lock, deadline.stop, deadline.at, is_over) ||
      (deadline.stop.stop_requested() && attempt->ended.wait_for(lock, milliseconds(100), is_over))) {
    lock.unlock();
    thread.join();
    return result.get();
  }
  thread.detach();
  if (deadline.stop.stop_requested()) fail_late(deadline, {});
  fail(ErrorKind::connection, "The database at {} did not answer in time. {}", address_of(login),
       address_advice(login));
}

}  // namespace sqlscout::db
