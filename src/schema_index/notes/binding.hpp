// Ties sections to a catalog: what each is about, what no longer fits, and what the policy withholds.
#pragma once

#include "schema_index/notes/folder.hpp"
#include "schema_index/notes/names.hpp"

namespace sqlscout::schema_index {

struct BoundNotes {
  std::vector<Note> notes;
  std::vector<NoteProblem> problems;  // For the notes' authors. They may name what the policy hides.
};

struct NoteBinder {
  const sql::Catalog& catalog;
  const sql::Policy& policy;
  std::span<const std::string> databases;  // All of the server's, in scope or not.
  // Otherwise `catalog` has every table's name, but only some tables' columns.
  bool is_whole = true;
  CatalogNames names{catalog, policy, databases};

  void bind(const Section& section, BoundNotes& out) const;
  // The tables whose columns bind() will look at.
  [[nodiscard]] std::vector<sql::TableName> tables_named(const Section& section) const;
};

BoundNotes bind_notebook(const Notebook& notebook, const NoteBinder& binder);

}  // namespace sqlscout::schema_index
