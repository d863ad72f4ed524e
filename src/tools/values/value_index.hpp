// The tables that were read, and which of their values a question names. Any thread may call it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <shared_mutex>
#include <unordered_map>
#include <unordered_set>

#include "tools/values/known_values.hpp"
#include "tools/values/table_values.hpp"
#include "tools/values/terms.hpp"

namespace sqlscout::tools::values {

class ValueIndex {
 public:
  explicit ValueIndex(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  // Replaces what was known of the table. Long lists that do not fit are cut, and so become partial.
  void put(TableValues table);
  void keep_only(const sql::Catalog& catalog);
  [[nodiscard]] std::shared_ptr<const TableValues> find(const sql::TableName& id) const;

  // In no order. A value that many tables hold, and one word of a longer value, count only among the `candidates`.
  [[nodiscard]] std::vector<ValueMatch> match(Terms question, std::span<const sql::TableName> candidates) const;

 private:
  // Leads from the hash of a whole value, or of a few of its terms, to the value.
  struct Key {
    std::uint64_t hash = 0;
    bool is_part = false;
    std::uint16_t column = 0;
    std::uint32_t value = 0;

    auto operator<=>(const Key&) const = default;
  };
  struct Entry {
    std::shared_ptr<const TableValues> table;
    std::vector<Key> keys;  // Sorted.
    std::size_t bytes = 0;
  };
  class Search;

  static Entry entry_for(TableValues table, std::size_t room);
  void forget(const Entry& entry);

  std::size_t most_bytes_;
  mutable std::shared_mutex mutex_;
  std::size_t bytes_ = 0;
  std::map<sql::TableName, Entry> entries_;
  std::unordered_multimap<std::uint64_t, const Entry*> holders_;  // The first few of each hash.
  std::unordered_set<std::uint64_t> schema_words_;
};

}  // namespace sqlscout::tools::values
