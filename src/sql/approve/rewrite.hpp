// Makes the text that is sent. It cannot mean more than what was approved, even if the catalog was stale or the server
// reads a name differently: stars are expanded, NATURAL becomes USING, names in subqueries are qualified, and CTEs get
// names that no table has.
#pragma once

#include <string>

#include "sql/approve/protection.hpp"
#include "sql/approve/row_filters.hpp"
#include "sql/guard.hpp"
#include "sql/resolve/resolution.hpp"

namespace sqlscout::sql {

// Also puts in the masks, the row filters and the row limit.
std::string rewrite(const Syntax& syntax, const Resolution& resolution, const ProtectedFlow& flow,
                    const Narrowing& narrowing, const ApprovalOptions& options);

// SHOW VARIABLES or SHOW STATUS.
std::string rewrite_server_values(const Syntax& syntax);

}  // namespace sqlscout::sql
