#pragma once

#include <filesystem>

#include "support/settings.hpp"

namespace sqlscout::schema_index {

// Where models and vectors are kept. It may not exist yet.
std::filesystem::path cache_folder(const SearchSettings& settings);
// Makes it, or a folder inside it.
void make_cache_folder(const std::filesystem::path& folder);

}  // namespace sqlscout::schema_index
