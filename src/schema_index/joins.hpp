// How tables join: by foreign keys, by the notes, and by inference from names and types.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "schema_index/families.hpp"
#include "schema_index/notes/note.hpp"

namespace sqlscout::schema_index {

// Surest first.
enum class JoinBasis : std::uint8_t {
  declared,
  noted,
  inferred,      // "order_id" and a table of orders.
  shared_column  // Both have a key-like column of the same name.
};

struct Join {
  sql::ForeignKey key;
  JoinBasis basis = JoinBasis::declared;
};

// Between families, by their positions. It points into the families and notes that it was built from.
class Joins {
 public:
  struct Link {
    std::uint32_t other = 0;
    float weight = 1;  // How likely a question about one needs the other.
    JoinBasis basis = JoinBasis::declared;
    bool points_there = false;             // This side holds the foreign key.
    const sql::ForeignKey* key = nullptr;  // Else these two:
    const sql::Column* column = nullptr;
    const sql::Column* other_column = nullptr;
  };

  Joins() = default;
  Joins(std::span<const Family> families, std::span<const Note> notes);

  // Surest first.
  [[nodiscard]] std::span<const Link> links(std::uint32_t family) const { return links_[family]; }
  // The link's condition, between the given members of its two families.
  static Join spell_out(const Link& link, const sql::Table& table, const sql::Table& other);

 private:
  class Builder;
  std::vector<std::vector<Link>> links_;
};

}  // namespace sqlscout::schema_index
