// The conversation of an `ask` or a `chat`, resumed and saved as the flags say.
#pragma once

#include <optional>
#include <string>

#include "cli/commands.hpp"
#include "host/answer.hpp"
#include "host/sessions.hpp"

namespace sqlscout::cli {

class SavedConversation {
 public:
  // Fails if the flags name a conversation that cannot be had.
  SavedConversation(const QuestionOptions& options, const Settings& settings);

  [[nodiscard]] const host::Conversation& so_far() const { return conversation_; }
  // For --session. Empty unless it is on disk.
  [[nodiscard]] std::string name() const { return session_ ? session_->name() : ""; }

  // A failure to save never costs the answer. It becomes a warning of the answer's if the user named the conversation.
  void add(const std::string& question, host::Answer& answer);
  void start_another();

 private:
  std::string source_;
  bool saves_;
  bool was_named_;
  std::optional<host::Session> session_;
  host::Conversation conversation_;
};

}  // namespace sqlscout::cli
