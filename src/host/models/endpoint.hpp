// Where a model is, and how to be let in.
#pragma once

#include <map>
#include <string>

#include "host/json.hpp"
#include "support/settings.hpp"

namespace sqlscout::host {

struct Endpoint {
  std::string model;
  ModelApi api = ModelApi::chat;
  std::string url;
  std::map<std::string, std::string> headers;
  std::string key;
  std::string variable_prefix;  // "OPENAI" or "ANTHROPIC", for advice.
  Json options = Json::object();
};

// Fails, with the next step, unless the settings say where the model of that name is.
Endpoint find_endpoint(const ModelSettings& settings, const std::string& name);

}  // namespace sqlscout::host
