#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/interruption.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "tools/toolbox.hpp"

namespace sqlscout::cli {

int run_call(const CallOptions& options, const Settings& settings) {
  const auto arguments = nlohmann::json::parse(argument_or_input(options.arguments), nullptr, false);
  if (!arguments.is_object()) {
    fail(ErrorKind::invalid_argument,
         R"(The arguments must be one JSON object in single quotes, as in '{{"sql": "SELECT 1"}}'.)");
  }
  tools::Toolbox toolbox(settings);
  const Interruption interruption;
  const auto result =
      toolbox.call_tool(options.tool, arguments, {.stop = interruption.token(), .client = "sqlscout call"});
  if (!result) {
    std::vector<std::string> names;
    std::ranges::transform(toolbox.tools(), std::back_inserter(names), &server::ToolDefinition::name);
    fail(ErrorKind::invalid_argument, "There is no such tool. The tools are: {}.", join(names, ", "));
  }
  if (result->is_error && !result->is_json) {
    print_problem(result->text);
  } else {
    print_data(result->text + '\n');
  }
  return result->is_error ? 1 : 0;
}

}  // namespace sqlscout::cli
