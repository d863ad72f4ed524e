// An answer as a person reads it in a terminal. All that is returned is safe to print.
#pragma once

#include <string>

#include "host/answer.hpp"

namespace sqlscout::host {

// The model's words, then each query with its rows, warnings and truncation.
std::string render_answer(const Answer& answer);

// "3 rows, truncated"
std::string row_count(const QueryResult& result);

}  // namespace sqlscout::host
