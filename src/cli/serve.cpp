#include "cli/commands.hpp"
#include "server/stdio.hpp"
#include "tools/toolbox.hpp"

namespace sqlscout::cli {

int run_serve(const ServeOptions& /*options*/, const Settings& settings) {
  tools::Toolbox toolbox(settings);
  server::serve_stdio(toolbox);
  return 0;
}

}  // namespace sqlscout::cli
