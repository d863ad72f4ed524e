#include "support/state_folder.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "support/error.hpp"

namespace sqlscout {

// The XDG specification has a relative path ignored.
std::string state_folder() {
  for (const auto& [variable, below] : {std::pair("XDG_STATE_HOME", ""), std::pair("HOME", "/.local/state")}) {
    const char* const folder = std::getenv(variable);
    if (folder != nullptr && folder[0] == '/') return fmt::format("{}{}/sqlscout", folder, below);
  }
  fail(ErrorKind::configuration, "sqlscout has no folder of its own, since neither HOME nor XDG_STATE_HOME names one.");
}

bool make_private_folders(const std::string& folder) {
  if (folder.empty() || ::access(folder.c_str(), F_OK) == 0) return true;
  return make_private_folders(std::filesystem::path(folder).parent_path()) &&
         (::mkdir(folder.c_str(), S_IRWXU) == 0 || errno == EEXIST);
}

}  // namespace sqlscout
