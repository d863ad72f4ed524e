// Drives the loop: the one place where its steps meet a model and servers.
#pragma once

#include <functional>
#include <string>

#include "host/loop.hpp"
#include "host/models/model.hpp"
#include "host/toolbox.hpp"

namespace sqlscout::host {

// Told of each step as it happens. The text in them is untrusted.
struct Observer {
  std::function<void()> asking_model = [] {};
  std::function<void(const ToolCall&)> calling = [](const ToolCall&) {};
  std::function<void(const ToolReply&)> replied = [](const ToolReply&) {};
};

// Fails when there is no answer: the loop gave up, the model or a server failed, or the deadline passed.
Answer run_agent(const std::string& question, Model& model, Toolbox& toolbox, const Prompts& prompts,
                 const Deadline& deadline, const Observer& observer = {});

}  // namespace sqlscout::host
