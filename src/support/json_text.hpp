// Writes JSON straight into a buffer, for replies too large or too frequent to build as a tree first.
#pragma once

#include <string>
#include <string_view>

namespace sqlscout {

// Appends `text` as a quoted JSON string. Bytes that are not UTF-8 become U+FFFD.
void append_json_string(std::string& out, std::string_view text);

}  // namespace sqlscout
