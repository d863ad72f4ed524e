// A model behind OpenAI's streamed chat completions, which most providers and local servers also speak.
#pragma once

#include <string>

#include "host/models/model.hpp"
#include "support/settings.hpp"

namespace sqlscout {
struct HttpRequest;
struct HttpResponse;
}  // namespace sqlscout

namespace sqlscout::host {

class ChatCompletions : public Model {
 public:
  // Fails, with the next step, unless the settings name a model and where it is.
  explicit ChatCompletions(ModelSettings settings);

  ModelReply reply(std::span<const Message> messages, std::span<const Tool> tools, const Deadline& deadline,
                   const ReplyListener& listener = {}) override;

 private:
  [[nodiscard]] HttpRequest request_for(std::span<const Message> messages, std::span<const Tool> tools) const;
  bool ask_for_less(long status, const std::string& complaint);
  [[noreturn]] void give_up(const HttpResponse& response, const std::string& complaint) const;

  ModelSettings settings_;
  // What this server has turned out to refuse, remembered for later requests.
  bool without_reasoning_ = false;
  bool without_tools_ = false;
};

}  // namespace sqlscout::host
