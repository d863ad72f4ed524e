// Finds the tables that a question is about. Immutable once built, so any thread may search it.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "schema_index/postings.hpp"
#include "sql/catalog.hpp"
#include "sql/policy.hpp"

namespace sqlscout::schema_index {

struct Hit {
  std::shared_ptr<const sql::Table> table;  // As the policy shows it.
  std::string why;                          // "name: orders; values: refunded"
};

class Index {
 public:
  // What the policy hides is not indexed, so it cannot sway a ranking either.
  Index(const sql::Catalog& catalog, const sql::Policy& policy);

  // Best first, without those far behind the best. Empty when nothing matches.
  [[nodiscard]] std::vector<Hit> search(std::string_view question, std::size_t limit) const;

 private:
  std::vector<std::shared_ptr<const sql::Table>> tables_;
  Postings postings_;
};

}  // namespace sqlscout::schema_index
