#include "support/provider_errors.hpp"

#include <nlohmann/json.hpp>

#include "support/text.hpp"

namespace sqlscout {

std::string provider_error_text(std::string_view body) {
  constexpr std::size_t max_shown_bytes = 600;
  const auto parsed = nlohmann::json::parse(body, nullptr, false);
  const nlohmann::json& object = parsed.is_array() && !parsed.empty() ? parsed.front() : parsed;
  for (const char* path : {"/error/message", "/error", "/message"}) {
    const nlohmann::json::json_pointer place(path);
    const auto* const text = object.contains(place) ? object.at(place).get_ptr<const std::string*>() : nullptr;
    if (text != nullptr && !text->empty()) return std::string(utf8_prefix(*text, max_shown_bytes));
  }
  return std::string(utf8_prefix(trim(body), max_shown_bytes));
}

std::string without_key(std::string text, std::string_view key) {
  constexpr std::size_t shortest_secret = 8;  // Local servers are given words such as "ollama".
  for (std::size_t at = 0; key.size() >= shortest_secret && (at = text.find(key, at)) != std::string::npos; ++at) {
    text.replace(at, key.size(), "[key]");
  }
  return text;
}

}  // namespace sqlscout
