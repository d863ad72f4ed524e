// Reads lines from stdin: with editing and history at a terminal, and plainly from a pipe. Have only one at a time.
#pragma once

#include <memory>
#include <optional>
#include <string>

namespace sqlscout::cli {

class LineEditor {
 public:
  // With `keeps_history`, lines are kept in the state folder for later runs.
  explicit LineEditor(bool keeps_history);
  ~LineEditor();

  // Unset at the end of the input. Ctrl-C drops what was typed, and gives an empty line.
  std::optional<std::string> read();
  [[nodiscard]] bool at_terminal() const { return terminal_ != nullptr; }

 private:
  class Terminal;
  std::unique_ptr<Terminal> terminal_;
};

}  // namespace sqlscout::cli
