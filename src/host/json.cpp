#include "host/json.hpp"

namespace sqlscout::host {
namespace {

// Parsing takes any depth, but copying and writing a value recurse.
bool within_depth(const Json& value, int depth) {
  if (!value.is_structured()) return true;
  return depth > 0 &&
         std::all_of(value.begin(), value.end(), [&](const Json& item) { return within_depth(item, depth - 1); });
}

}  // namespace

Json parse_json(std::string_view text) {
  constexpr int max_depth = 100;
  Json value = Json::parse(text, nullptr, /*allow_exceptions=*/false, /*ignore_comments=*/true);
  if (value.is_discarded() || !within_depth(value, max_depth)) return nullptr;
  return value;
}

std::string json_line(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string plain_text(const Json& value) { return value.is_string() ? value.get<std::string>() : json_line(value); }

const Json& member(const Json& object, const std::string& key) {
  static const Json missing;
  const auto found = object.find(key);
  return found == object.end() ? missing : *found;
}

const Json& list_member(const Json& object, const std::string& key) {
  static const Json empty = Json::array();
  const Json& value = member(object, key);
  return value.is_array() ? value : empty;
}

std::string text_member(const Json& object, const std::string& key) {
  const Json& value = member(object, key);
  return value.is_string() ? value.get<std::string>() : std::string();
}

}  // namespace sqlscout::host
