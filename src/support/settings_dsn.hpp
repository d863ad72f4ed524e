#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace sqlscout {

// The parts that a mysql:// URL has, under the keys of their settings. Unset if it is no such URL.
// The password runs to the last "@", so it may hold any punctuation as it stands.
std::optional<std::map<std::string, std::string>> split_dsn(std::string_view url);

}  // namespace sqlscout
