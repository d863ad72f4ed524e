// The agent's loop for one question, as a state machine with no I/O and no clock. Whoever drives it performs each
// Step and reports the outcome, until the step is an Answer or GiveUp.
//
// A model asks for a query by a tool call or by SQL in a fenced block. Both are always accepted, because some servers
// drop the tools without saying so.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "host/answer.hpp"
#include "host/briefing.hpp"
#include "host/messages.hpp"
#include "host/query_result.hpp"
#include "support/prompts.hpp"

namespace sqlscout::host {

struct AskModel {};  // With Loop::messages().

// The calls do not depend on each other. Each names a known tool and has a JSON object for its arguments.
struct CallTools {
  std::vector<ToolCall> calls;
};

struct GiveUp {
  std::string reason;
};

using Step = std::variant<AskModel, CallTools, Answer, GiveUp>;

class Loop {
 public:
  static constexpr int max_turns = 12;
  static constexpr int max_repairs = 3;

  // `prompts` must outlive the loop. `instructions` are the servers' own.
  Loop(const Prompts& prompts, std::vector<Tool> tools, std::string instructions);

  Step start(std::string question);
  // The outcome of AskModel.
  Step advance(ModelReply reply);
  // The outcome of CallTools: one reply for each call, in order.
  Step advance(std::span<const ToolReply> replies);

  [[nodiscard]] const std::vector<Message>& messages() const { return messages_; }

 private:
  // What the calls in progress are for.
  enum class Purpose : std::uint8_t { briefing, model_calls, validating, executing, describing };

  struct Ran {
    int turn = 0;
    QueryResult result;
  };

  Step call(Purpose purpose, std::vector<ToolCall> calls);
  Step ask_model();
  Step put_question();

  Step take_calls();
  Step take_prose(bool cut_short);
  [[nodiscard]] const Tool* find_tool(const std::string& name) const;
  [[nodiscard]] std::string objection_to(const ToolCall& wanted) const;
  [[nodiscard]] const QueryResult* earlier_result(const std::string& sql) const;
  [[nodiscard]] const std::string* requested_query(std::span<const std::string> blocks) const;
  [[nodiscard]] Step conclude(const std::string& words, std::span<const std::string> quoted) const;

  Step after_briefing(std::span<const ToolReply> replies);
  Step after_model_calls(std::span<const ToolReply> replies);
  Step after_fenced_query(const ToolReply& reply);
  bool record_run(const std::string& sql, const ToolReply& reply);
  void record_failure(ToolFailure failure);
  Step tell_model(std::string text);

  const Prompts& prompts_;
  std::vector<Tool> tools_;
  std::string instructions_;
  bool knows_sql_tools_;
  std::string question_;
  Briefing briefing_;
  std::vector<Message> messages_;

  Purpose purpose_ = Purpose::briefing;
  std::string fenced_sql_;

  int turn_ = 0;
  int unfinished_replies_ = 0;
  std::set<int> failed_turns_;
  std::vector<Ran> ran_;
  std::vector<std::string> failed_sql_;
  ToolFailure failure_;  // The latest, until a query succeeds after it.
  bool model_called_tools_ = false;
};

}  // namespace sqlscout::host
