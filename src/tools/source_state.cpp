#include "tools/source_state.hpp"

#include "tools/notes_cache.hpp"

namespace sqlscout::tools {

SourceState::SourceState(const SourceSettings& settings, const SearchSettings& search)
    : rules(settings),
      source(settings),
      notes(std::make_unique<NotesCache>(settings.notes_folder)),
      interpreter(search) {}

SourceState::~SourceState() = default;

}  // namespace sqlscout::tools
