// One source, and all that its calls share. Any thread may use it.
#pragma once

#include <memory>

#include "db/source.hpp"
#include "schema_index/interpreter.hpp"
#include "schema_index/publisher.hpp"
#include "tools/rule_check.hpp"
#include "tools/values/known_values.hpp"

namespace sqlscout::tools {

struct NotesCache;

struct SourceState {
  SourceState(const SourceSettings& settings, const SearchSettings& search);
  ~SourceState();

  RuleCheck rules;
  db::Source source;
  KnownValues values;
  std::unique_ptr<NotesCache> notes;
  schema_index::Publisher indexes;
  schema_index::Interpreter interpreter;
};

}  // namespace sqlscout::tools
