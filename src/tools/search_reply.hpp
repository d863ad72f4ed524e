// What a search found, as all that a model needs to write the SQL: notes, DDL, values and joins.
#pragma once

#include <span>

#include "schema_index/index.hpp"
#include "tools/context.hpp"
#include "tools/reply.hpp"

namespace sqlscout::tools {

struct SearchOutcome {
  const schema_index::Index& index;
  const schema_index::Question& question;
  const schema_index::Found& found;
  std::span<const ValueMatch> values;
  bool is_indexing = false;
};

void write_search_reply(Context& context, Reply& reply, const SearchOutcome& outcome);

}  // namespace sqlscout::tools
