#include "support/prompts.hpp"

#include <filesystem>

#include "support/embedded.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace sqlscout {

Prompts::Prompts(const std::string& override_folder) {
  if (!override_folder.empty() && !std::filesystem::is_directory(override_folder)) {
    fail(ErrorKind::configuration, "SQLSCOUT_PROMPTS names {}, which is not a folder. Correct it or unset it.",
         override_folder);
  }
  for (const EmbeddedFile& file : embedded_prompts()) {
    const std::string replacement = fmt::format("{}/{}", override_folder, file.path);
    const bool replaced = !override_folder.empty() && std::filesystem::exists(replacement);
    texts_.emplace(file.path.substr(0, file.path.rfind('.')),
                   trim(replaced ? read_text_file(replacement) : std::string(file.text)));
  }
}

const std::string& Prompts::text(std::string_view name) const {
  const auto found = texts_.find(name);
  if (found == texts_.end()) fail(ErrorKind::internal, "There is no prompt named {}.", name);
  return found->second;
}

std::string Prompts::fill(std::string_view name, const Values& values) const {
  return fill_placeholders(text(name), values);
}

std::vector<std::string> Prompts::names_starting_with(std::string_view prefix) const {
  std::vector<std::string> names;
  for (const auto& [name, text] : texts_) {
    if (name.starts_with(prefix)) names.push_back(name);
  }
  return names;
}

std::string fill_placeholders(std::string_view text, const Prompts::Values& values) {
  std::string filled;
  for (auto open = text.find("{{"); open != std::string_view::npos; open = text.find("{{")) {
    const auto close = text.find("}}", open);
    if (close == std::string_view::npos) break;
    const auto value = values.find(text.substr(open + 2, close - open - 2));
    filled += text.substr(0, value == values.end() ? close + 2 : open);
    if (value != values.end()) filled += value->second;
    text.remove_prefix(close + 2);
  }
  return filled.append(text);
}

}  // namespace sqlscout
