// The relationships that a note states.
#pragma once

#include "schema_index/notes/names.hpp"

namespace sqlscout::schema_index {

struct ReadName {
  WrittenName written;
  NameMeaning meaning;
};

// Each `a.x = b.y` among the names of `text`. Several with AND between them are one key. A key points at its unique
// end.
std::vector<sql::ForeignKey> joins_in(std::string_view text, std::span<const ReadName> names,
                                      const sql::Catalog& catalog);

}  // namespace sqlscout::schema_index
