// Bounds a query's work by the catalog's row counts and keys, so that most queries need no plan from the server.
#pragma once

#include "sql/analyse/join_graph.hpp"
#include "sql/guard.hpp"

namespace sqlscout::sql {

// Sets most_rows_examined, and plan_check if that may be over the budget. Refuses a query whose plan would itself be
// over it.
void assess_cost(const Resolution& resolution, Analysis& analysis, const Policy& policy, const ApprovalOptions& options,
                 Findings& findings);

}  // namespace sqlscout::sql
