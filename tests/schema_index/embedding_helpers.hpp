#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "harness/catch.hpp"
#include "schema_index/embeddings/embedder.hpp"

namespace sqlscout::test {

// Settings whose cache is a new folder, which lasts as long as they do.
struct ScratchSearchSettings : SearchSettings {
  ScratchSearchSettings() {
    cache_folder = std::filesystem::temp_directory_path() / "sqlscout-XXXXXX";
    REQUIRE(::mkdtemp(cache_folder.data()) != nullptr);
  }
  ScratchSearchSettings(const ScratchSearchSettings&) = delete;
  ScratchSearchSettings& operator=(const ScratchSearchSettings&) = delete;
  ~ScratchSearchSettings() { std::filesystem::remove_all(cache_folder); }
};

inline void ignore_progress(const std::string& /*line*/) {}
inline Deadline ample_time() { return Deadline::after(std::chrono::minutes(1)); }

// The message that `action` fails with.
std::string embedding_failure(const auto& action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "It did not fail.";
}

}  // namespace sqlscout::test
