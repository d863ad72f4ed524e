// `sqlscout demo --serve`.
#pragma once

#include "support/settings.hpp"

namespace sqlscout::cli {

// All that the demo's server takes from the user's settings. Nothing in it can lead to the user's own database.
Settings demo_server_settings(const Settings& users);

// Serves MCP on stdio at once, while the demo database starts, and removes the database before it returns.
void serve_demo(const Settings& users);

}  // namespace sqlscout::cli
