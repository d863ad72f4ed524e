#include "host/loop/steering.hpp"

#include <algorithm>
#include <utility>

#include "host/loop/sql_outline.hpp"
#include "host/sql_blocks.hpp"

namespace sqlscout::host {
namespace {

const char* advice_on(const ToolFailure& failure) {
  switch (failure.kind) {
    case ErrorKind::syntax: return "host/steer/syntax";
    case ErrorKind::unknown_table:
    case ErrorKind::unknown_column:
      return failure.has_near_match() ? "host/steer/near_name" : "host/steer/no_such_name";
    case ErrorKind::too_expensive:
    case ErrorKind::timeout: return "host/steer/too_slow";
    case ErrorKind::refused:
    case ErrorKind::access_denied: return "host/steer/refused";
    default: return "host/steer/failed";
  }
}

}  // namespace

bool Steering::begin_round(bool only_repeats) {
  const bool is_free = only_repeats && !std::exchange(told_of_repeating_, true);
  if (in_trouble() && !is_free) {
    if (repairs_ == max_repairs) return false;
    ++repairs_;
  }
  ++round_;
  trouble_ = Trouble::none;
  repeated_ = false;
  return true;
}

void Steering::record_result(QueryResult result) {
  if (is_blank(result)) trouble_ = std::max(trouble_, Trouble::blank);
  if (!result.warnings.empty()) trouble_ = std::max(trouble_, Trouble::warning);
  if (trouble_ != Trouble::failure) open_failure_.reset();
  std::erase_if(runs_, [&](const Run& run) { return same_query(run.result.sql, result.sql); });
  runs_.push_back({round_, std::move(result)});
}

void Steering::record_failure(const std::string& sql, ToolFailure failure) {
  trouble_ = Trouble::failure;
  repeated_ = repeated_ || earlier_failure(sql) != nullptr;
  if (outline_of(sql).changes_data) ++writes_;
  if (open_failure_ && open_failure_->failure.is_beyond_repair()) return;
  open_failure_ = failures_.emplace_back(sql, std::move(failure));
}

bool Steering::record_objection(const std::string& sql, std::string reason) {
  objections_.push_back({sql, std::move(reason)});
  if (repairs_ == max_repairs) return false;
  trouble_ = std::max(trouble_, Trouble::objection);
  return true;
}

// The first block is the request and the rest is chatter, but a block that repeats an earlier query is a quotation:
// of the answer's query if that ran cleanly, and otherwise of one that the next block may correct.
const std::string* Steering::requested_query(std::span<const std::string> blocks) const {
  bool quotes_result = false;
  for (const std::string& sql : blocks) {
    const auto run = std::ranges::find_if(runs_, [&](const Run& one) { return same_query(one.result.sql, sql); });
    if (run != runs_.end()) {
      if (run->result.warnings.empty() && !is_blank(run->result) && !counts_nothing(run->result)) return nullptr;
      quotes_result = true;
    } else if (earlier_failure(sql) == nullptr && objection_to(sql) == nullptr) {
      return &sql;
    }
  }
  return quotes_result || blocks.empty() ? nullptr : &blocks.front();
}

const ToolFailure* Steering::earlier_failure(const std::string& sql) const {
  // The same words, not merely the same query: the repair may be a backtick, or the case of a table's name.
  const auto found = std::ranges::find_if(failures_, [&](const Failed& one) { return same_words(one.sql, sql); });
  return found == failures_.end() ? nullptr : &found->failure;
}

const std::string* Steering::objection_to(const std::string& sql) const {
  const auto found = std::ranges::find_if(objections_, [&](const Objection& one) { return same_query(one.sql, sql); });
  return found == objections_.end() ? nullptr : &found->reason;
}

std::string Steering::advice() const {
  if (trouble_ == Trouble::failure) {
    if (outline_of(open_failure_->sql).changes_data) return "host/steer/read_only";
    return repeated_ ? "host/steer/repeated" : advice_on(open_failure_->failure);
  }
  if (trouble_ == Trouble::objection) return "host/steer/objection";
  if (trouble_ == Trouble::none || repairs_ == max_repairs) return "host/steer/answer";
  return trouble_ == Trouble::blank ? "host/steer/empty" : "host/steer/warning";
}

bool Steering::is_exhausted() const {
  return trouble_ == Trouble::failure &&
         (repairs_ == max_repairs || writes_ > 1 || open_failure_->failure.is_beyond_repair());
}

}  // namespace sqlscout::host
