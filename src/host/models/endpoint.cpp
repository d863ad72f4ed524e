#include "host/models/endpoint.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/http_client.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

bool is_openai_name(std::string_view name) {
  // gpt-oss runs anywhere but at OpenAI, and a colon marks one of Ollama's tags.
  if (name.starts_with("ft:")) return true;
  const bool o_series = name.size() > 1 && name[0] == 'o' && is_ascii_digit(name[1]);
  return (o_series || name.starts_with("gpt-")) && !name.starts_with("gpt-oss") && !name.contains(':');
}

bool is_anthropic_name(std::string_view name) { return name.starts_with("claude-"); }

ModelApi choose_api(const ModelSettings& settings, std::string_view name) {
  if (settings.api) return *settings.api;
  if (!trim(settings.openai_base_url).empty()) return ModelApi::chat;
  if (is_openai_name(name) && !trim(settings.openai_api_key).empty()) return ModelApi::responses;
  return is_anthropic_name(name) || !trim(settings.anthropic_base_url).empty() ? ModelApi::anthropic : ModelApi::chat;
}

// Other providers' keys go in these variables too. So a provider's own address is assumed only for its own models,
// lest a forgotten address send it that key and the schema.
std::string own_address(const Endpoint& endpoint) {
  const bool anthropic = endpoint.api == ModelApi::anthropic;
  if (!(anthropic ? is_anthropic_name(endpoint.model) : is_openai_name(endpoint.model))) {
    fail(ErrorKind::configuration,
         "No model is configured: {}_BASE_URL is not set. Set it to the server of {}{} and, if that needs a key, set "
         "{}_API_KEY.",
         endpoint.variable_prefix, endpoint.model, anthropic ? "" : " (http://localhost:11434/v1 for Ollama)",
         endpoint.variable_prefix);
  }
  if (endpoint.key.empty()) {
    fail(ErrorKind::configuration, "{0}_API_KEY is not set. Set it to use {1}, or set {0}_BASE_URL to another server.",
         endpoint.variable_prefix, endpoint.model);
  }
  return anthropic ? "https://api.anthropic.com" : "https://api.openai.com/v1";
}

// People give the base with or without its last parts, and Azure's has a query.
std::string with_route(std::string_view base, ModelApi api) {
  const std::string_view query = base.substr(std::min(base.find('?'), base.size()));
  base.remove_suffix(query.size());
  for (const std::string_view ending : {"/", "/chat/completions", "/responses", "/messages"}) {
    while (base.ends_with(ending)) base.remove_suffix(ending.size());
  }
  const char* route = api == ModelApi::chat ? "/chat/completions" : "/responses";
  if (api == ModelApi::anthropic) route = base.ends_with("/v1") ? "/messages" : "/v1/messages";
  return fmt::format("{}{}{}", base, route, query);
}

Json read_model_options(std::string_view text) {
  if (trim(text).empty()) return Json::object();
  Json options = parse_json(text);
  if (!options.is_object()) {
    fail(ErrorKind::configuration, "SQLSCOUT_MODEL_OPTIONS must be a JSON object, such as {}.",
         R"({"temperature": 0})");
  }
  for (const char* key : {"model", "stream", "messages", "input", "system", "instructions", "tools", "n"}) {
    if (options.contains(key))
      fail(ErrorKind::configuration, "SQLSCOUT_MODEL_OPTIONS cannot set {}. Leave it out.", key);
  }
  return options;
}

}  // namespace

Endpoint find_endpoint(const ModelSettings& settings, const std::string& name) {
  Endpoint endpoint{.model = std::string(trim(name)), .api = choose_api(settings, trim(name))};
  if (endpoint.model.empty()) {
    fail(ErrorKind::configuration,
         "No model is configured: SQLSCOUT_MODEL is not set. Set SQLSCOUT_MODEL to a model's name, and set "
         "OPENAI_API_KEY for "
         "OpenAI, ANTHROPIC_API_KEY for Anthropic, or OPENAI_BASE_URL for another server (http://localhost:11434/v1 "
         "for Ollama).");
  }
  const bool anthropic = endpoint.api == ModelApi::anthropic;
  endpoint.variable_prefix = anthropic ? "ANTHROPIC" : "OPENAI";
  endpoint.key = trim(anthropic ? settings.anthropic_api_key : settings.openai_api_key);
  std::string base(trim(anthropic ? settings.anthropic_base_url : settings.openai_base_url));
  if (base.empty()) base = own_address(endpoint);
  if (!is_http_url(base)) {
    fail(ErrorKind::configuration, "{}_BASE_URL must start with http:// or https://, as in http://localhost:11434/v1.",
         endpoint.variable_prefix);
  }
  endpoint.url = with_route(base, endpoint.api);
  endpoint.headers["Content-Type"] = "application/json";
  if (anthropic) endpoint.headers["anthropic-version"] = "2023-06-01";
  if (anthropic && !endpoint.key.empty()) endpoint.headers["x-api-key"] = endpoint.key;
  if (!anthropic && !endpoint.key.empty()) endpoint.headers["Authorization"] = "Bearer " + endpoint.key;
  endpoint.options = read_model_options(settings.options);
  return endpoint;
}

}  // namespace sqlscout::host
