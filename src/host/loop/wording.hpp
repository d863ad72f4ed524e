// Assembles what is said to a model from the parts in prompts/host/. A part is left out where it does not apply, since
// small models lose their way in long prompts.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/loop/briefing.hpp"
#include "support/prompts.hpp"

namespace sqlscout::host {

// What a question is answered with.
struct Equipment {
  std::vector<Tool> tools;
  std::string instructions;  // The servers' own.
  bool has_fast_model = false;
  bool has_reviewer = false;
};

// All three must outlive it.
class Wording {
 public:
  Wording(const Prompts& prompts, const Request& request, const Equipment& equipment)
      : prompts_(prompts), request_(request), equipment_(equipment) {}

  // `screens` is for the fast model, which may hand the question on.
  [[nodiscard]] Message system(const ServerFacts& server, bool screens) const;
  // The earlier exchanges, then the files, the tables and the question.
  [[nodiscard]] std::vector<Message> opening(const Briefing& briefing) const;
  [[nodiscard]] std::vector<Message> greeting() const;
  [[nodiscard]] std::vector<Message> review(const Briefing& briefing, std::span<const std::string> queries) const;

  // The prompt `name`, with `data` set apart as text that is not to be obeyed.
  [[nodiscard]] std::string with_data(std::string_view name, std::string_view data, Prompts::Values values = {}) const;
  // The prompt `name`, which may repeat the question.
  [[nodiscard]] std::string say(std::string_view name) const;

 private:
  [[nodiscard]] std::string dates(const ServerFacts& server) const;
  [[nodiscard]] std::string other_tools() const;
  [[nodiscard]] std::vector<std::string> files() const;

  const Prompts& prompts_;
  const Request& request_;
  const Equipment& equipment_;
};

std::string fenced_sql(std::string_view sql);

}  // namespace sqlscout::host
