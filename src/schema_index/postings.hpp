// For each term, the tables that have it and how strongly: BM25F, worked out when the index is built.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "sql/catalog.hpp"

namespace sqlscout::schema_index {

// Where in a table a word stands, most telling first.
enum class Field : std::uint8_t { name, comment, column, column_comment, label };

struct Posting {
  std::uint32_t table = 0;  // Its position among those indexed.
  float score = 0;
  Field field = Field::name;  // The most telling one that has the term.
};

// Each list is in the order of the tables.
using Postings = std::unordered_map<std::string, std::vector<Posting>>;

Postings build_postings(std::span<const std::shared_ptr<const sql::Table>> tables);

}  // namespace sqlscout::schema_index
