#include "schema_index/embeddings/cache_folder.hpp"

#include <cstdlib>

#include "support/error.hpp"

namespace sqlscout::schema_index {

std::filesystem::path cache_folder(const SearchSettings& settings) {
  if (!settings.cache_folder.empty()) return settings.cache_folder;
  for (const auto& [variable, below] :
       {std::pair{"XDG_CACHE_HOME", "sqlscout"}, std::pair{"HOME", ".cache/sqlscout"}}) {
    const char* const base = std::getenv(variable);
    if (base != nullptr && *base == '/') return std::filesystem::path(base) / below;
  }
  fail(ErrorKind::configuration, "There is no home folder to keep the search model in. Set SQLSCOUT_CACHE.");
}

void make_cache_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    fail(ErrorKind::configuration, "Cannot make {}: {}. Set SQLSCOUT_CACHE to a folder that can be written.",
         folder.string(), error.message());
  }
}

}  // namespace sqlscout::schema_index
