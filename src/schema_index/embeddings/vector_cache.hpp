// Vectors on disk under a hash of their model and text, in an SQLite file that several processes share.
// It never fails: a damaged file is replaced, and one that cannot be used is done without. For one thread.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "schema_index/embeddings/embedder.hpp"

struct sqlite3;

namespace sqlscout::schema_index {

class VectorCache {
 public:
  static constexpr std::size_t default_capacity = 512UZ * 1024 * 1024;

  // Above `capacity` bytes, the vectors that have gone unused longest make room.
  VectorCache(const SearchSettings& settings, std::string_view model, std::size_t capacity = default_capacity);

  // A vector for each text, empty where there is none.
  std::vector<std::vector<float>> find(std::span<const std::string> texts);
  void store(std::span<const std::string> texts, const Vectors& vectors);

 private:
  void open();
  void in_transaction(const std::function<void()>& work);
  void make_room();

  const SearchSettings& settings_;
  std::string model_;
  std::size_t capacity_;
  std::filesystem::path path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
  bool given_up_ = false;
};

}  // namespace sqlscout::schema_index
