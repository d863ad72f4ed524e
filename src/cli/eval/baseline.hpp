// What the host is compared with: a model that is given the whole schema and one try.
#pragma once

#include <stop_token>
#include <string>

#include "host/answer.hpp"
#include "host/events.hpp"
#include "support/prompts.hpp"
#include "support/settings.hpp"

namespace sqlscout::cli {

class Baseline {
 public:
  // Reads the definition of every table in scope, without notes or known values.
  Baseline(Settings settings, const std::string& as_of, const std::stop_token& stop);

  [[nodiscard]] host::Message prompt(const std::string& question) const;
  // Its one result holds the SQL, which has not been run. Throws if the prompt cannot fit the model.
  [[nodiscard]] host::Answer answer(const std::string& question, const std::stop_token& stop,
                                    const host::Observer& observer) const;

 private:
  ModelSettings model_;
  Prompts prompts_;
  Prompts::Values facts_;
};

}  // namespace sqlscout::cli
