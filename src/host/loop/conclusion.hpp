// Makes an Answer of the model's last words, with all that the host itself has to say about them.
#pragma once

#include <string>
#include <vector>

#include "host/loop/briefing.hpp"
#include "host/loop/intent.hpp"
#include "host/loop/steering.hpp"

namespace sqlscout::host {

// What the loop has gathered for one question.
struct Findings {
  Briefing briefing;
  Steering steering;
  std::string tool_output;  // Of tools that are not sqlscout's.
  std::vector<std::string> caveats;
  Usage usage;

  [[nodiscard]] bool has_evidence() const { return !steering.runs().empty() || !tool_output.empty(); }
};

Answer conclude(const Intent& reply, const Request& request, const Findings& findings);

// It keeps the latest rows and the cost.
Answer failed_answer(ErrorKind kind, std::string reason, const Findings& findings);

}  // namespace sqlscout::host
