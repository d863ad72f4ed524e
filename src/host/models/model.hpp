// A language model, whoever provides it. For one thread.
#pragma once

#include <span>

#include "host/messages.hpp"
#include "support/deadline.hpp"

namespace sqlscout::host {

class Model {
 public:
  virtual ~Model() = default;

  // Retries what is worth retrying, then fails with ErrorKind::model. A model may ignore `tools`.
  virtual ModelReply reply(std::span<const Message> messages, std::span<const Tool> tools,
                           const Deadline& deadline) = 0;
};

}  // namespace sqlscout::host
