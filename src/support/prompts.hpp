// The wording said to models: the files of prompts/, compiled in, each replaceable from a folder of the user's.
// Immutable once built, so any thread may read it.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace sqlscout {

class Prompts {
 public:
  using Values = std::map<std::string, std::string, std::less<>>;

  explicit Prompts(const std::string& override_folder = {});

  // A name is a path without its ending: "tools/valid_sql". The text has no blank space around it.
  [[nodiscard]] const std::string& text(std::string_view name) const;
  // The text with each {{key}} replaced. Values are inserted once and never expanded themselves.
  [[nodiscard]] std::string fill(std::string_view name, const Values& values) const;
  [[nodiscard]] std::vector<std::string> names_starting_with(std::string_view prefix) const;

 private:
  Values texts_;
};

// Prompts::fill for text that is already at hand. An unknown key is left as it stands.
std::string fill_placeholders(std::string_view text, const Prompts::Values& values);

}  // namespace sqlscout
