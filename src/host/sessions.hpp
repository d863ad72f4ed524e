// Conversations on disk: one owner-only JSON file each, replaced whole after every answer.
#pragma once

#include <cstddef>
#include <string>

#include "host/conversation.hpp"
#include "support/open_file.hpp"

namespace sqlscout::host {

// While one exists, no other can be had for the same name, in any process. So neither overwrites the other's answers.
class Session {
 public:
  static constexpr std::size_t unnamed_kept = 100;

  // `source` says which database is asked. An empty name starts a conversation under a new one.
  Session(std::string folder, const std::string& name, std::string source);

  // The name of the conversation with `source` that was saved last.
  static std::string latest(const std::string& folder, const std::string& source);

  [[nodiscard]] const std::string& name() const { return name_; }
  // Empty if it was never saved.
  [[nodiscard]] Conversation load() const;
  // On failure, what was saved before is still there.
  void save(const Conversation& conversation) const;

 private:
  void remove_leftovers() const;

  std::string folder_;
  std::string name_;
  std::string source_;
  OpenFile locks_;
};

}  // namespace sqlscout::host
