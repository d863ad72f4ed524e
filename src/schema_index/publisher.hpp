// Keeps the index of a source's latest catalog and notes. Any thread may call it.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "schema_index/notes/note.hpp"
#include "sql/catalog.hpp"
#include "sql/policy.hpp"

namespace sqlscout::schema_index {

class Index;

// An index is built again when any of these is another object than last time.
struct IndexInputs {
  std::shared_ptr<const sql::Catalog> catalog;
  std::shared_ptr<const sql::Policy> policy;
  std::shared_ptr<const std::vector<Note>> notes;

  bool operator==(const IndexInputs&) const = default;
};

class Publisher {
 public:
  // Only other callers of this wait for a build, and searches under way keep the index that they have.
  std::shared_ptr<const Index> index_of(const IndexInputs& inputs);
  // The same without waiting: null while it is built in the background.
  std::shared_ptr<const Index> index_if_built(const IndexInputs& inputs);

 private:
  std::shared_ptr<const Index> published(const IndexInputs& inputs);

  std::mutex build_mutex_;
  std::mutex mutex_;
  IndexInputs inputs_;
  std::shared_ptr<const Index> index_;
  std::atomic<bool> in_background_ = false;
  std::jthread builder_;  // Last, so that it ends before what it uses is destroyed.
};

}  // namespace sqlscout::schema_index
