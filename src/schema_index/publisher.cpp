#include "schema_index/publisher.hpp"

#include "schema_index/index.hpp"

namespace sqlscout::schema_index {

std::shared_ptr<const Index> Publisher::index_of(const std::shared_ptr<const sql::Catalog>& catalog,
                                                 const std::shared_ptr<const sql::Policy>& policy) {
  const std::scoped_lock lock(mutex_);
  if (catalog_.lock() != catalog || policy_.lock() != policy) {
    index_ = std::make_shared<const Index>(*catalog, *policy);
    catalog_ = catalog;
    policy_ = policy;
  }
  return index_;
}

}  // namespace sqlscout::schema_index
