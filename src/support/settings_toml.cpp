#include "support/settings_toml.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace sqlscout {
namespace {

std::string toml_text(const toml::node& node) {
  std::ostringstream text;
  text << toml::toml_formatter(node, toml::format_flags::allow_unicode_strings);
  return std::move(text).str();
}

// A document whose one key, "value", holds `text`. Empty if that is no TOML value.
toml::table parse_toml_value(std::string_view text) {
  try {
    return toml::parse(fmt::format("value = {}", text));
  } catch (const toml::parse_error&) {
    return {};
  }
}

toml::table parse_toml_file(const std::string& path) {
  try {
    return toml::parse(read_text_file(path));
  } catch (const toml::parse_error& error) {
    // Not the parser's own words: they quote the text, which may be a password.
    fail(ErrorKind::configuration,
         "{}, line {}, column {}: this is not valid TOML. Write each key once, as key = \"text\" or key = 123; text "
         "with a backslash goes in 'single quotes'.",
         path, error.source().begin.line, error.source().begin.column);
  }
}

}  // namespace

std::vector<SettingsFileEntry> read_settings_file(const std::string& path) {
  std::vector<SettingsFileEntry> entries;
  toml::table file = parse_toml_file(path);
  for (auto&& [key, node] : file) {
    SettingsFileEntry& entry = entries.emplace_back();
    entry.key = key.str();
    entry.line = key.source().begin.line;
    if (node.is_array()) entry.shape = SettingField::Shape::list;
    if (node.is_table()) {
      entry.shape = SettingField::Shape::table;
      node.as_table()->is_inline(true);
    }
    entry.text = node.is_string() ? node.as_string()->get() : toml_text(node);
  }
  return entries;
}

std::optional<std::vector<std::string>> parse_string_list(std::string_view text) {
  if (!trim(text).starts_with('[')) return split(text, ',');
  const toml::table document = parse_toml_value(text);
  const toml::array* const array = document["value"].as_array();
  if (array == nullptr) return std::nullopt;
  std::vector<std::string> items;
  for (const toml::node& item : *array) {
    if (!item.is_string()) return std::nullopt;
    items.push_back(item.as_string()->get());
  }
  return items;
}

std::string print_string_list(const std::vector<std::string>& items) {
  if (std::string plain = join(items, ","); !items.empty() && parse_string_list(plain) == items) return plain;
  toml::array array;
  for (const std::string& item : items) array.push_back(item);
  return toml_text(array);
}

std::optional<std::map<std::string, std::string>> parse_string_table(std::string_view text) {
  const toml::table document = parse_toml_value(text);
  const toml::table* const table = document["value"].as_table();
  if (table == nullptr) return std::nullopt;
  std::map<std::string, std::string> entries;
  for (const auto& [key, value] : *table) {
    if (!value.is_string()) return std::nullopt;
    entries.emplace(key.str(), value.as_string()->get());
  }
  return entries;
}

std::string print_string_table(const std::map<std::string, std::string>& entries) {
  toml::table table;
  table.is_inline(true);
  for (const auto& [key, value] : entries) table.insert(key, value);
  return toml_text(table);
}

}  // namespace sqlscout
