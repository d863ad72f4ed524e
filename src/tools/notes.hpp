// The team's notes, as a call sees them. Nothing that these return names what the policy hides.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "schema_index/notes/note.hpp"
#include "sql/guard.hpp"
#include "tools/context.hpp"

namespace sqlscout::tools {

using schema_index::Note;

// Never null, and the same object until the folder, the catalog or the policy changes.
std::shared_ptr<const std::vector<Note>> notes_of(Context& context, const std::shared_ptr<const sql::Catalog>& whole);

// At least the notes that describe or join `tables`. While `whole` is null, only the tables that they name are loaded.
std::shared_ptr<const std::vector<Note>> notes_for(Context& context, std::span<const sql::TableName> tables,
                                                   const std::shared_ptr<const sql::Catalog>& whole);

std::vector<sql::UsualFilter> usual_filters_of(Context& context, std::span<const sql::TableName> tables);

// How many files could not be read. Their names are for the log, since one may be that of a hidden table.
std::size_t count_unread_notes(Context& context);

}  // namespace sqlscout::tools
