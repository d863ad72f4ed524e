// The conditions that narrow a table wherever it is read: the configured row filters, and the scope for
// information_schema.
#pragma once

#include <map>
#include <string>

#include "sql/resolve/resolution.hpp"

namespace sqlscout::sql {

struct Narrowing {
  std::map<const Table*, std::string> conditions;
  // The server may test the caller's conditions before ours. Where one of them could fail, and so tell of a hidden row,
  // the narrowed rows are set aside first. That costs the use of other indexes.
  bool isolated = false;
};

// Refuses views that would escape a filter.
Narrowing narrow(const Syntax& syntax, const Resolution& resolution, const Catalog& catalog, const Policy& policy);

}  // namespace sqlscout::sql
