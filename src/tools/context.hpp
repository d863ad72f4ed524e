// All that one call works with. It belongs to the thread that serves the call.
#pragma once

#include <memory>

#include "server/service.hpp"
#include "sql/policy.hpp"
#include "support/deadline.hpp"
#include "tools/audit.hpp"
#include "tools/source_state.hpp"

namespace sqlscout::tools {

class Context {
 public:
  Context(SourceState& state, const server::Call& call)
      : state_(state), call_(call), deadline_(Deadline::after(limits().timeout, call.stop)) {}

  db::Source& source() { return state_.source; }
  db::Schema& schema() { return state_.source.schema(); }
  KnownValues& values() { return state_.values; }
  [[nodiscard]] NotesCache& notes() const { return *state_.notes; }
  schema_index::Publisher& indexes() { return state_.indexes; }
  schema_index::Interpreter& interpreter() { return state_.interpreter; }
  CallRecord& record() { return record_; }
  [[nodiscard]] const server::Call& call() const { return call_; }
  [[nodiscard]] const Deadline& deadline() const { return deadline_; }
  [[nodiscard]] const Limits& limits() const { return state_.source.settings().limits; }

  // Fetched on first use, so that a bad argument or statement is named even while the database is down.
  const std::shared_ptr<const sql::Policy>& shared_policy() {
    if (!policy_) {
      state_.rules.verify(schema(), deadline_);
      policy_ = state_.source.policy(deadline_);
    }
    return policy_;
  }
  const sql::Policy& policy() { return *shared_policy(); }

 private:
  SourceState& state_;
  const server::Call& call_;
  Deadline deadline_;
  std::shared_ptr<const sql::Policy> policy_;
  CallRecord record_;
};

}  // namespace sqlscout::tools
