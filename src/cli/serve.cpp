#include "cli/commands.hpp"
#include "support/error.hpp"

namespace sqlscout::cli {

int run_serve(const ServeOptions& /*options*/, const Settings& /*settings*/) {
  fail(ErrorKind::internal, "This build has no MCP server.");
}

}  // namespace sqlscout::cli
