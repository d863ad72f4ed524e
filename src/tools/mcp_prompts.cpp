#include "tools/mcp_prompts.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

namespace sqlscout::tools {
namespace {

constexpr std::string_view prompt_folder = "mcp/";

server::PromptDefinition read_mcp_prompt(const std::string& name, std::string_view text) {
  constexpr std::string_view rule = "\n---";
  const std::size_t rule_at = text.find(rule);
  if (rule_at == std::string_view::npos) {
    fail(ErrorKind::configuration, "The prompt {}.md needs a line of --- between its description and its text.", name);
  }
  const std::vector<std::string> head = split(text.substr(0, rule_at), '\n');
  server::PromptDefinition prompt{.name = name.substr(prompt_folder.size()),
                                  .description = head.front(),
                                  .text = std::string(trim(text.substr(rule_at + rule.size())))};
  for (const std::string_view line : std::span(head).subspan(1)) {
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos) {
      fail(ErrorKind::configuration, R"(In the prompt {}.md, write "{}" as "argument: description".)", name, line);
    }
    prompt.arguments.push_back({std::string(trim(line.substr(0, colon))), std::string(trim(line.substr(colon + 1)))});
  }
  return prompt;
}

}  // namespace

std::vector<server::PromptDefinition> read_mcp_prompts(const Prompts& prompts) {
  std::vector<server::PromptDefinition> definitions;
  for (const std::string& name : prompts.names_starting_with(prompt_folder)) {
    definitions.push_back(read_mcp_prompt(name, prompts.text(name)));
  }
  return definitions;
}

}  // namespace sqlscout::tools
