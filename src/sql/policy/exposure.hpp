// What the guard would let a caller have of a view, for describing it in the same terms.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sql/policy.hpp"

namespace sqlscout::sql {

struct ViewExposure {
  std::vector<std::optional<Protection>> columns;  // By position; unset for one that is out of scope.
  std::string refusal;                             // Why every query on it would be refused.
};

// `catalog` holds the view and the tables behind it. Where the definition cannot be followed, no column is in scope.
ViewExposure exposure_of(const Table& view, const Catalog& catalog, const Policy& policy);

bool reads_out_of_scope(const Table& view, const Catalog& catalog, const Policy& policy);

}  // namespace sqlscout::sql
