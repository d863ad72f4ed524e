// A section of the team's Markdown notes, tied to the catalog as one policy shows it.
#pragma once

#include <string>
#include <vector>

#include "sql/catalog.hpp"

namespace sqlscout::schema_index {

struct NoteSubject {
  sql::TableName table;
  std::string column;  // Empty for the table as a whole.
};

struct Note {
  std::string place;  // "takings.md:12"
  std::string title;
  std::string text;
  bool is_overview = false;
  std::vector<NoteSubject> subjects;   // What it describes.
  std::vector<NoteSubject> mentions;   // What else its text or its SQL names.
  std::vector<std::string> synonyms;   // Other words for its subjects, or for its title.
  std::vector<sql::ForeignKey> joins;  // Relationships that it states.
  std::string sql;                     // Of a saved question, which is then the title.
  std::string usual_filter;            // A condition on its subjects' tables. The text states it too.
  std::string stale;                   // What no longer fits the schema, if anything.
};

}  // namespace sqlscout::schema_index
