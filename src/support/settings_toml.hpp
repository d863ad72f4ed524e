// The settings file, and the TOML forms that lists and tables have in flags and variables too.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/settings_table.hpp"

namespace sqlscout {

struct SettingsFileEntry {
  std::string key;
  std::size_t line = 0;
  SettingField::Shape shape = SettingField::Shape::single;
  std::string text;  // The value as a variable would hold it.
};

std::vector<SettingsFileEntry> read_settings_file(const std::string& path);

// `a,b` or `["a", "b"]`.
std::optional<std::vector<std::string>> parse_string_list(std::string_view text);
std::string print_string_list(const std::vector<std::string>& items);

// `{name = "value"}`.
std::optional<std::map<std::string, std::string>> parse_string_table(std::string_view text);
std::string print_string_table(const std::map<std::string, std::string>& entries);

}  // namespace sqlscout
