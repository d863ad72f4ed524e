#pragma once

#include <cstddef>
#include <string_view>

#include "support/error.hpp"
#include "support/text.hpp"
#include "tools/table_names.hpp"

namespace sqlscout::tools {

// A cursor is the number of entries on earlier pages, so the server keeps nothing between calls.
inline std::size_t position_of_cursor(std::string_view cursor) {
  const auto position = cursor.empty() ? 0 : parse_number<std::size_t>(unquoted(cursor));
  if (!position)
    fail(ErrorKind::invalid_argument, "`cursor` is not one that a reply gave. Leave it out to start anew.");
  return *position;
}

}  // namespace sqlscout::tools
