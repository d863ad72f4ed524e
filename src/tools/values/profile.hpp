// The values that one policy may see, and when they are read. Any thread may call it.
#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "tools/values/reader.hpp"
#include "tools/values/value_index.hpp"

namespace sqlscout::tools::values {

class Profile {
 public:
  Profile(SourceSettings settings, std::shared_ptr<const sql::Policy> policy);

  [[nodiscard]] const sql::Policy& policy() const { return *policy_; }
  [[nodiscard]] const ValueIndex& index() const { return index_; }
  [[nodiscard]] bool is_building() const { return building_; }

  // Takes a quick look at the first few candidates that are unknown or stale.
  void read_now(std::span<const sql::TableName> candidates, const sql::Catalog& catalog, db::Source& source,
                const Deadline& deadline);
  // Starts a pass over the catalog, on a connection of its own, unless the last one still holds.
  void read_in_background(const std::shared_ptr<const sql::Catalog>& catalog);

 private:
  using Tables = std::vector<const sql::Table*>;

  [[nodiscard]] bool is_worth_reading(const sql::Table& table) const;
  [[nodiscard]] bool is_settled(const sql::Table& table) const;
  // Notes the empty ones as read, and returns the rest.
  Tables without_empty(std::span<const sql::Table* const> tables, const sql::Catalog& catalog, Reader& reader);
  void read_fully(const sql::Table& table, db::Source& source, const Deadline& deadline);
  void run_pass(const sql::Catalog& catalog, const Deadline& deadline);

  SourceSettings settings_;
  std::shared_ptr<const sql::Policy> policy_;
  ValueIndex index_;
  std::mutex mutex_;
  std::weak_ptr<const sql::Catalog> catalog_;  // Of the last pass.
  std::chrono::nanoseconds next_pass_{};
  bool out_of_time_ = false;
  std::atomic<bool> building_ = false;
  std::jthread pass_;  // Last, so that it stops before what it uses is destroyed.
};

}  // namespace sqlscout::tools::values
