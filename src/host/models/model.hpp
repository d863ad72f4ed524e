// A language model, whoever provides it. For one thread.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "host/messages.hpp"
#include "support/deadline.hpp"
#include "support/error.hpp"
#include "support/settings.hpp"

namespace sqlscout::host {

// Hears a reply as it arrives, and may throw to end it. Any member may be left empty.
struct ReplyListener {
  std::function<void(std::string_view)> text;
  std::function<void(std::string_view)> reasoning;
  std::function<void()> restarted;  // The stream broke, and what was heard so far is void.
};

// The request did not fit the model's context. A shorter one may.
class ContextTooLong : public Error {
 public:
  explicit ContextTooLong(const std::string& message) : Error(ErrorKind::model, message) {}
};

class Model {
 public:
  virtual ~Model() = default;

  // Retries what is worth retrying, then fails with ErrorKind::model, perhaps as ContextTooLong. A model may ignore
  // `tools`. The messages may come from other models.
  virtual ModelReply reply(std::span<const Message> messages, std::span<const Tool> tools, const Deadline& deadline,
                           const ReplyListener& listener = {}) = 0;
};

// Sends nothing yet. Fails, with the next step, unless the settings say where the model of that name is.
std::unique_ptr<Model> open_model(const ModelSettings& settings, const std::string& name);

}  // namespace sqlscout::host
