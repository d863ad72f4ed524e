// Reading JSON that another program or a model wrote: any shape is survived, and nothing throws.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace sqlscout::host {

using Json = nlohmann::json;

// Null when the text is not JSON, or is nested more than 100 deep. Comments are skipped.
Json parse_json(std::string_view text);
// One line. Bytes that are not UTF-8 become U+FFFD.
std::string json_line(const Json& value);
// A string as it is, and any other value as JSON.
std::string plain_text(const Json& value);

// Each gives null, an empty list or empty text when the member is missing or has another type.
const Json& member(const Json& object, const std::string& key);
const Json& list_member(const Json& object, const std::string& key);
std::string text_member(const Json& object, const std::string& key);

}  // namespace sqlscout::host
