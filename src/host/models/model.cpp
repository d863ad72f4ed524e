#include "host/models/model.hpp"

#include "host/models/anthropic_messages.hpp"
#include "host/models/chat_completions.hpp"
#include "host/models/responses.hpp"

namespace sqlscout::host {

std::unique_ptr<Model> open_model(const ModelSettings& settings, const std::string& name) {
  Endpoint endpoint = find_endpoint(settings, name);
  switch (endpoint.api) {
    case ModelApi::responses: return std::make_unique<Responses>(std::move(endpoint));
    case ModelApi::anthropic: return std::make_unique<AnthropicMessages>(std::move(endpoint));
    case ModelApi::chat: break;
  }
  return std::make_unique<ChatCompletions>(std::move(endpoint));
}

}  // namespace sqlscout::host
