// A query whose rows all go to a file or a program, and so have no limit. The guard and the timeout hold as ever.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "db/result.hpp"

namespace sqlscout::tools {

class Context;

struct Streamed {
  std::size_t rows = 0;
  std::vector<std::string> warnings;  // The guard's and the server's.
  std::vector<std::string> notices;
};

// If it fails, the rows that `sink` has had are not an answer.
Streamed stream_query(Context& context, std::string_view text, db::RowSink& sink);

}  // namespace sqlscout::tools
