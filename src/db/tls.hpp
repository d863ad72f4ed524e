// MySQL's five TLS modes, with the same meaning on both client libraries.
#pragma once

#include "db/client.hpp"
#include "support/settings.hpp"

namespace sqlscout::db {

bool uses_unix_socket(const Login& login);
// The mode that applies: the login's own, else `required` unless the server is on this machine.
SslMode ssl_mode_for(const Login& login);

// Once, before any handle connects.
void prepare_library_for_tls();
// Call it on the thread that then connects `handle`.
void configure_tls(MYSQL* handle, SslMode mode, const std::string& ca_file);

}  // namespace sqlscout::db
