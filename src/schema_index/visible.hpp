// The one place where a policy is applied to what is shown of the catalog. Listings, DDL, resources and the search
// index all start from here.
#pragma once

#include <memory>
#include <vector>

#include "sql/catalog.hpp"
#include "sql/policy.hpp"

namespace sqlscout::schema_index {

// The table without anything that names what the policy hides, and with its protected columns marked. Null if it is
// hidden itself, and the same object if nothing had to change. For a view with columns, `catalog` holds the tables
// behind it.
std::shared_ptr<const sql::Table> visible(const std::shared_ptr<const sql::Table>& table, const sql::Catalog& catalog,
                                          const sql::Policy& policy);

}  // namespace sqlscout::schema_index
