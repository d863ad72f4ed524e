// The steps of a question as a person follows them in a terminal.
#pragma once

#include <string>

#include "host/answer.hpp"
#include "host/events.hpp"

namespace sqlscout::host {

// Print each piece as it comes. They are safe to print, and may be empty.
class StepView {
 public:
  std::string render(const Event& event);
  // The last line: time, tokens and repairs.
  std::string render_totals(const Answer& answer, double seconds);

 private:
  std::string after_reasoning(const std::string& lines);

  bool in_reasoning_ = false;
};

}  // namespace sqlscout::host
