#pragma once

#include "db/client.hpp"
#include "support/deadline.hpp"
#include "support/settings.hpp"

namespace sqlscout::db {

// Connects and authenticates, or fails by the deadline with the setting to fix.
Handle log_in(const Login& login, const Deadline& deadline);

}  // namespace sqlscout::db
