// All that one call works with. It belongs to the thread that serves the call.
#pragma once

#include <memory>

#include "db/source.hpp"
#include "schema_index/publisher.hpp"
#include "server/service.hpp"
#include "sql/policy.hpp"
#include "support/deadline.hpp"
#include "tools/audit.hpp"
#include "tools/rule_check.hpp"
#include "tools/values/known_values.hpp"

namespace sqlscout::tools {

struct NotesCache;

class Context {
 public:
  Context(db::Source& source, KnownValues& values, NotesCache& notes, schema_index::Publisher& indexes,
          RuleCheck& rules, const server::Call& call)
      : source_(source),
        values_(values),
        notes_(notes),
        indexes_(indexes),
        rules_(rules),
        call_(call),
        deadline_(Deadline::after(source.settings().limits.timeout, call.stop)) {}

  db::Source& source() { return source_; }
  KnownValues& values() { return values_; }
  NotesCache& notes() { return notes_; }
  db::Schema& schema() { return source_.schema(); }
  schema_index::Publisher& indexes() { return indexes_; }
  CallRecord& record() { return record_; }
  [[nodiscard]] const server::Call& call() const { return call_; }
  [[nodiscard]] const Deadline& deadline() const { return deadline_; }
  [[nodiscard]] const Limits& limits() const { return source_.settings().limits; }

  // Fetched on first use, so that a bad argument or statement is named even while the database is down.
  const std::shared_ptr<const sql::Policy>& shared_policy() {
    if (!policy_) {
      rules_.verify(schema(), deadline_);
      policy_ = source_.policy(deadline_);
    }
    return policy_;
  }
  const sql::Policy& policy() { return *shared_policy(); }

 private:
  db::Source& source_;
  KnownValues& values_;
  NotesCache& notes_;
  schema_index::Publisher& indexes_;
  RuleCheck& rules_;
  const server::Call& call_;
  Deadline deadline_;
  std::shared_ptr<const sql::Policy> policy_;
  CallRecord record_;
};

}  // namespace sqlscout::tools
