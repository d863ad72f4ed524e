#pragma once

#include "sql/policy.hpp"
#include "sql/syntax/tree.hpp"

namespace sqlscout::sql {

// Refuses functions and variables that are not allow-listed, and bare names that this server reserves.
// `view` is the view in the caller's text through which `syntax` was reached, if any.
// Returns whether it calls an allowed stored function.
bool check_vocabulary(const Syntax& syntax, const Policy& policy, const Table* view = nullptr);

}  // namespace sqlscout::sql
