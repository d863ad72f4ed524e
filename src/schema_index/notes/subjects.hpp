// What a section is about, by its file's name, its headings and its "About:" lines.
#pragma once

#include "schema_index/notes/folder.hpp"
#include "schema_index/notes/names.hpp"

namespace sqlscout::schema_index {

struct Topic {
  std::vector<NoteSubject> subjects;
  Surroundings around;
  bool is_withheld = false;
  std::vector<NoteProblem> problems;
};

Topic topic_of(const Section& section, const CatalogNames& names, const sql::Catalog& catalog);

// "orders.md:12"
std::string place_in(const Section& section, std::size_t line);
// For a name that is missing or hidden.
NoteProblem problem_with(std::string place, std::string_view name, NameMeaning::Kind kind);
// Adds each of the subjects' tables once.
void add_tables(Surroundings& around, std::span<const NoteSubject> subjects, const sql::Catalog& catalog);

}  // namespace sqlscout::schema_index
