// Tables that are variants of one another: shards (orders_2024, orders_2025) and copies (orders_bak, tmp_orders).
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "sql/catalog.hpp"

namespace sqlscout::schema_index {

using TablePointer = std::shared_ptr<const sql::Table>;

// What search ranks: one table, or one set of shards.
struct Family {
  std::vector<TablePointer> members;  // In the order of their numbers.
  std::string_view name;              // Without a shard's number.
  std::string_view copy_mark;         // For a copy, what its name adds to the original's.
  bool is_scratch = false;            // That mark says backup or temporary.

  // The unnumbered one, or else the last.
  [[nodiscard]] const TablePointer& usual() const {
    return members.front()->id.name == name ? members.front() : members.back();
  }
};

// "orders" for "orders_2024_01". Empty if the name does not end in a number.
std::string_view shard_stem(std::string_view name);

// `tables` must be sorted by name.
std::vector<Family> group_into_families(std::span<const TablePointer> tables);

}  // namespace sqlscout::schema_index
