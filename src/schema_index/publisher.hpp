// Keeps the index of a source's latest catalog. Any thread may call it.
#pragma once

#include <memory>
#include <mutex>

#include "sql/catalog.hpp"
#include "sql/policy.hpp"

namespace sqlscout::schema_index {

class Index;

class Publisher {
 public:
  // Builds an index when either argument is another object than last time. Only other searches wait for that, and
  // those under way keep the index that they have.
  std::shared_ptr<const Index> index_of(const std::shared_ptr<const sql::Catalog>& catalog,
                                        const std::shared_ptr<const sql::Policy>& policy);

 private:
  std::mutex mutex_;
  std::weak_ptr<const sql::Catalog> catalog_;
  std::weak_ptr<const sql::Policy> policy_;
  std::shared_ptr<const Index> index_;
};

}  // namespace sqlscout::schema_index
