// Drives the loop: the one place where its steps meet models and servers.
#pragma once

#include "host/answer.hpp"
#include "host/events.hpp"
#include "host/models/model.hpp"
#include "host/request.hpp"
#include "host/toolbox.hpp"
#include "support/prompts.hpp"

namespace sqlscout::host {

// Only `strong` is required, and alone it does everything.
struct Models {
  Model* strong = nullptr;
  Model* fast = nullptr;
  Model* reviewer = nullptr;
};

// Whatever stops it (the model, a server, a limit, the deadline, a stop request) is an Answer with Outcome::failed.
Answer run_agent(const Request& request, const Models& models, Toolbox& toolbox, const Prompts& prompts,
                 const Deadline& deadline, const Observer& observer = {});

}  // namespace sqlscout::host
