// Empty notes for people to fill in. Until they do, a draft yields no note.
#pragma once

#include <string>

#include "sql/catalog.hpp"

namespace sqlscout::schema_index {

struct Draft {
  std::string file;  // Relative to the notes folder.
  std::string text;
};

Draft overview_draft();
Draft table_draft(const sql::Table& table);

}  // namespace sqlscout::schema_index
