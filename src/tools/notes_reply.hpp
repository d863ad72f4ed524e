// Notes as parts of a reply.
#pragma once

#include <span>
#include <string>

#include "tools/descriptions.hpp"
#include "tools/notes.hpp"

namespace sqlscout::tools {

// As text, whole lines that all start with "--". As JSON, one object.
std::string render_note(const Note& note, Format format);

// As many as fit `bytes`, in the form of Description::more: lines, or the member `notes`. It says how many are left.
std::string render_notes(std::span<const Note* const> notes, Format format, std::size_t bytes);

// Says so when some notes could not be read, since an answer may then lack what they say.
void mention_unread_notes(Context& context, Reply& reply);

// Adds to each description the notes that describe or join its table. `whole` may be null.
void add_table_notes(Context& context, Reply& reply, std::span<Description> descriptions,
                     const std::shared_ptr<const sql::Catalog>& whole);

}  // namespace sqlscout::tools
