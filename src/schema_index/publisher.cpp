#include "schema_index/publisher.hpp"

#include "schema_index/index.hpp"
#include "support/log.hpp"

namespace sqlscout::schema_index {

std::shared_ptr<const Index> Publisher::published(const IndexInputs& inputs) {
  const std::scoped_lock lock(mutex_);
  return inputs_ == inputs ? index_ : nullptr;
}

std::shared_ptr<const Index> Publisher::index_of(const IndexInputs& inputs) {
  if (auto index = published(inputs)) return index;
  const std::scoped_lock building(build_mutex_);
  if (auto index = published(inputs)) return index;
  const auto index = std::make_shared<const Index>(*inputs.catalog, *inputs.policy, inputs.notes);
  // The old ones are freed outside the lock.
  IndexInputs old_inputs = inputs;
  auto old_index = index;
  const std::scoped_lock lock(mutex_);
  std::swap(inputs_, old_inputs);
  std::swap(index_, old_index);
  return index;
}

std::shared_ptr<const Index> Publisher::index_if_built(const IndexInputs& inputs) {
  auto index = published(inputs);
  const std::scoped_lock lock(mutex_);
  if (index || in_background_.exchange(true)) return index;
  builder_ = std::jthread([this, inputs] {
    try {
      index_of(inputs);
    } catch (const std::exception& error) {
      log::error(error.what());
    }
    in_background_ = false;
  });
  return nullptr;
}

}  // namespace sqlscout::schema_index
