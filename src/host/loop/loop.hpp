// The agent's loop for one question, as a state machine with no I/O and no clock. Whoever drives it performs each
// Step and reports the outcome, until the step is an Answer.
//
//   briefing → thinking → reviewing → validating → calling → looking up → thinking → ... → Answer
//
// A model asks for something by a tool call or in its text. Both are always accepted, because some servers drop the
// tools without saying so.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "host/events.hpp"
#include "host/loop/attempt.hpp"
#include "host/loop/conclusion.hpp"
#include "host/loop/wording.hpp"

namespace sqlscout::host {

struct AskModel {
  ModelRole role = ModelRole::strong;
  std::vector<Message> messages;
  bool with_tools = false;
};

// The calls do not depend on each other. Each names a known tool and has a JSON object for its arguments.
struct CallTools {
  std::vector<ToolCall> calls;
};

using Step = std::variant<AskModel, CallTools, Answer>;

struct ModelFailure {
  std::string message;
  bool too_long = false;  // For the model's context.
};

class Loop {
 public:
  static constexpr int max_turns = 12;
  static constexpr std::size_t max_calls = 16;  // In one turn.

  // `prompts` must outlive the loop.
  Loop(const Prompts& prompts, Request request, Equipment equipment);
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  Step start();
  // The outcomes of AskModel.
  Step advance(ModelReply reply);
  Step advance(const ModelFailure& failure);
  // The outcome of CallTools: one reply for each call, in order.
  Step advance(std::span<const ToolReply> replies);

  // Whether the start of a reply asks for a query, so that the rest would be thrown away.
  [[nodiscard]] bool has_heard_enough(std::string_view text) const;
  [[nodiscard]] const Findings& findings() const { return findings_; }

 private:
  enum class State : std::uint8_t { greeting, briefing, thinking, reviewing, validating, calling, looking_up };

  Step call(State state, std::vector<ToolCall> calls);
  Step ask(State state, ModelRole role, std::vector<Message> messages);
  Step think();
  Step tell(std::string text);
  // Unset if the model has had this reminder.
  std::optional<Step> remind(const std::string& prompt, std::string_view data = {});
  void hand_to_strong_model();
  Step put_question();

  Step take_text(bool cut_short);
  Step take_last_words(Intent intent);
  Step begin_round(std::vector<ToolCall> wanted, bool in_text);
  [[nodiscard]] std::vector<Attempt*> pending(bool only_unreviewed_queries = false);
  Step after_review(std::string_view verdict);
  Step validate();
  Step make_calls();
  void settle(Attempt& attempt, const ToolReply& reply);
  Step look_up();
  Step end_round(std::span<const ToolReply> lookups);
  [[nodiscard]] Step give_up() const;

  const Prompts& prompts_;
  Request request_;
  Equipment equipment_;
  Wording wording_;
  bool knows_sql_tools_;
  ModelRole role_;
  State state_ = State::briefing;
  Findings findings_;
  std::vector<Message> messages_;
  int turns_ = 0;
  std::set<std::string> reminders_;
  bool context_lowered_ = false;
  bool was_cut_ = false;

  // The round in progress: the calls of one turn, and what the host looks up after them.
  std::vector<Attempt> round_;
  bool round_in_text_ = false;
  std::vector<ToolCall> lookups_;
  std::set<std::string> looked_up_;
};

}  // namespace sqlscout::host
