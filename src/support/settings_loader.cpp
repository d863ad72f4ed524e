#include "support/settings_loader.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "support/error.hpp"
#include "support/settings_table.hpp"
#include "support/settings_toml.hpp"
#include "support/text.hpp"

namespace sqlscout {
namespace {

constexpr const char* config_variable = "SQLSCOUT_CONFIG";

struct GivenSetting {
  std::string text;
  std::string origin;  // Where the user wrote it.
};

// The value is never repeated: it may be a password, or a password in the wrong place.
[[noreturn]] void reject_setting(const Setting& setting, const std::string& origin) {
  fail(ErrorKind::configuration, "{} must be {}.", origin, setting.field.allowed);
}

[[noreturn]] void reject_unknown_key(const std::string& place, const std::string& key) {
  std::vector<std::string> keys = {"version"};
  for (const Setting& setting : settings_table()) {
    if (equal_ignoring_case(key, setting.variable)) {
      fail(ErrorKind::configuration, "{}: in this file, {} is called {}.", place, key, setting.key);
    }
    keys.emplace_back(setting.key);
  }
  const std::vector<std::string> nearest = nearest_names(key, keys, 1);
  fail(ErrorKind::configuration, "{}: unknown key {}. {}", place, key,
       nearest.empty() ? fmt::format("The keys are {}.", join(keys, ", "))
                       : fmt::format("Did you mean {}?", nearest[0]));
}

std::map<std::string_view, GivenSetting> settings_in_file(const std::string& path) {
  using Shape = SettingField::Shape;
  const std::vector<SettingsFileEntry> entries = read_settings_file(path);
  // Before any key is judged, since a later version has keys that this one lacks.
  if (const auto version = std::ranges::find(entries, "version", &SettingsFileEntry::key);
      version != entries.end() && version->text != "1") {
    fail(ErrorKind::configuration, "{}, line {}: this sqlscout reads version = 1 only. Upgrade it.", path,
         version->line);
  }
  std::map<std::string_view, GivenSetting> given;
  for (const SettingsFileEntry& entry : entries) {
    if (entry.key == "version") continue;
    const std::string place = fmt::format("{}, line {}", path, entry.line);
    const auto setting = std::ranges::find(settings_table(), entry.key, &Setting::key);
    if (setting == settings_table().end()) reject_unknown_key(place, entry.key);
    GivenSetting value{entry.text, fmt::format("{}: {}", place, entry.key)};
    if (entry.shape != Shape::single && entry.shape != setting->field.shape) reject_setting(*setting, value.origin);
    if (setting->field.shape == Shape::path && !value.text.empty()) {
      value.text = std::filesystem::absolute(path).parent_path() / value.text;
    }
    given.emplace(setting->key, std::move(value));
  }
  return given;
}

GivenSetting given_under(const NamedValues& values, const std::string& name) {
  const auto found = values.find(name);
  return {found != values.end() ? found->second : "", name};
}

// `find` gives the GivenSetting of one source for a Setting. Empty text is unset.
void apply_source(Settings& settings, const auto& find) {
  for (const Setting& setting : settings_table()) {
    const GivenSetting given = find(setting);
    if (!given.text.empty() && !setting.field.parse(settings, given.text)) reject_setting(setting, given.origin);
  }
}

}  // namespace

Settings load_settings(const NamedValues& flags, const NamedValues& environment, Settings settings) {
  std::string path = given_under(flags, "--config").text;
  if (path.empty()) path = given_under(environment, config_variable).text;
  if (!path.empty()) {
    auto file = settings_in_file(path);
    apply_source(settings, [&](const Setting& setting) { return file[setting.key]; });
  }
  apply_source(settings,
               [&](const Setting& setting) { return given_under(environment, std::string(setting.variable)); });
  apply_source(settings, [&](const Setting& setting) { return given_under(flags, setting.flag()); });
  // The host's key goes only to the host's server.
  if (SearchSettings& search = settings.search; search.model.starts_with("openai:") && search.base_url.empty()) {
    search.base_url = settings.model.openai_base_url;
    if (search.api_key.empty()) search.api_key = settings.model.openai_api_key;
  }
  return settings;
}

NamedValues current_environment() {
  NamedValues variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals != std::string_view::npos) variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

NamedValues settings_as_environment(const Settings& settings) {
  const Settings defaults;
  NamedValues variables = {{config_variable, ""}};
  for (const Setting& setting : settings_table()) {
    const std::string text = setting.field.print(settings);
    variables.emplace(setting.variable, text == setting.field.print(defaults) ? "" : text);
  }
  return variables;
}

}  // namespace sqlscout
