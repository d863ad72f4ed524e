#include <cstdio>

#include "cli/ask.hpp"
#include "cli/commands.hpp"
#include "cli/demo_server.hpp"
#include "cli/demo_tour.hpp"
#include "cli/interruption.hpp"
#include "support/error.hpp"
#include "support/platform.hpp"
#include "support/settings_loader.hpp"
#include "support/terminal.hpp"
#include "support/text.hpp"

namespace sqlscout::cli {
namespace {

// False, after saying why, when the model is not set or gives no answer.
bool try_demo_question(const std::string& question, const Settings& settings, const Command& server,
                       const std::stop_token& stop) {
  fmt::print("Question: {}\n\n", terminal_line(question));
  std::ignore = std::fflush(stdout);
  try {
    answer_question(question, settings, server, stop);
    return true;
  } catch (const Error& error) {
    if (stop.stop_requested()) throw;
    fmt::print("{}\n\n", error.what());
    return false;
  }
}

}  // namespace

int run_demo(const DemoOptions& options, const Settings& settings) {
  if (options.serve) {
    serve_demo(settings);
    return 0;
  }
  Command server{.arguments = {platform::own_executable(), "demo", "--serve"},
                 .environment = settings_as_environment(demo_server_settings(settings))};
  server.environment["SQLSCOUT_SEARCH_MODEL"] = settings.search.model;  // Here "none" is not the default.
  const std::string question = trim(options.question).empty() ? std::string(demo_question) : options.question;
  const Interruption interruption;
  if (!try_demo_question(question, settings, server, interruption.token())) {
    fmt::print("With no model to answer, here is a tour of the five tools instead.\n");
    show_tool_tour(server, interruption.token());
    fmt::print(
        "\nFor answers in words, set SQLSCOUT_MODEL and OPENAI_BASE_URL and run the demo again.\n"
        "Or add this to a desktop assistant as an MCP server: {} demo --serve\n",
        terminal_line(server.arguments.front()));
  }
  return 0;
}

}  // namespace sqlscout::cli
