#include "db/tls.hpp"

#include <arpa/inet.h>

#include <array>

#include "support/text.hpp"

#ifdef MARIADB_PACKAGE_VERSION_ID
// Exported for tracing plugins, but missing from the installed headers.
extern "C" int ma_pvio_register_callback(my_bool add, void (*callback)(int, MYSQL*, const unsigned char*, size_t));
#endif

namespace sqlscout::db {
namespace {

bool is_on_this_machine(const std::string& host) {
  if (host.empty() || host == "::1" || equal_ignoring_case(host, "localhost")) return true;
  in_addr address{};
  return ::inet_pton(AF_INET, host.c_str(), &address) == 1 && ntohl(address.s_addr) >> 24U == IN_LOOPBACKNET;
}

}  // namespace

bool uses_unix_socket(const Login& login) {
  const bool local_name = login.host.empty() || login.host == "localhost";
  return local_name && (!login.socket.empty() || !login.port);
}

SslMode ssl_mode_for(const Login& login) {
  if (uses_unix_socket(login)) return SslMode::disabled;
  if (login.ssl_mode) return *login.ssl_mode;
  if (!login.ssl_ca.empty()) return SslMode::verify_ca;
  return is_on_this_machine(login.host) ? SslMode::disabled : SslMode::required;
}

#ifdef MARIADB_PACKAGE_VERSION_ID

// MariaDB's library refuses a server without TLS only while full verification is on; otherwise it logs in as plain
// text. So verification starts on, and the weaker modes turn it off after the library's first write, which by then can
// only be its request for TLS. Should the callback never run, the connection is checked too strictly, not too little.
namespace {

thread_local MYSQL* handle_to_relax = nullptr;

void verify_identity(MYSQL* handle, bool verify) {
  const auto value = static_cast<my_bool>(verify);
  mysql_options(handle, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &value);
}

void relax_after_tls_request(int is_write, MYSQL* handle, const unsigned char* /*bytes*/, size_t /*size*/) {
  if (is_write == 0 || handle != handle_to_relax) return;
  handle_to_relax = nullptr;
  verify_identity(handle, false);
}

}  // namespace

void prepare_library_for_tls() { ma_pvio_register_callback(1, relax_after_tls_request); }

void configure_tls(MYSQL* handle, SslMode mode, const std::string& ca_file) {
  const auto offer_tls = static_cast<my_bool>(mode != SslMode::disabled);
  mysql_options(handle, MYSQL_OPT_SSL_ENFORCE, &offer_tls);
  verify_identity(handle, mode >= SslMode::required);
  if (mode >= SslMode::verify_ca) mysql_options(handle, MYSQL_OPT_SSL_CA, ca_file.c_str());
  // Only versions before 3.4 are known to check the authority with verification off.
  const bool checks_authority_alone = mysql_get_client_version() < 30400;
  const bool relax = mode == SslMode::required || (mode == SslMode::verify_ca && checks_authority_alone);
  handle_to_relax = relax ? handle : nullptr;
}

#else

void prepare_library_for_tls() {}

void configure_tls(MYSQL* handle, SslMode mode, const std::string& ca_file) {
  static constexpr std::array<unsigned, 5> modes{SSL_MODE_DISABLED, SSL_MODE_PREFERRED, SSL_MODE_REQUIRED,
                                                 SSL_MODE_VERIFY_CA, SSL_MODE_VERIFY_IDENTITY};
  if (mode >= SslMode::verify_ca) mysql_options(handle, MYSQL_OPT_SSL_CA, ca_file.c_str());
  mysql_options(handle, MYSQL_OPT_SSL_MODE, &modes.at(static_cast<std::size_t>(mode)));
  // Without TLS, a first caching_sha2_password login encrypts the password with this key, as MariaDB's library does.
  const bool ask_for_key = true;
  mysql_options(handle, MYSQL_OPT_GET_SERVER_PUBLIC_KEY, &ask_for_key);
}

#endif

}  // namespace sqlscout::db
