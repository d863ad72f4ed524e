#include "cli/ask.hpp"

#include <cstdio>

#include "cli/commands.hpp"
#include "cli/interruption.hpp"
#include "host/agent.hpp"
#include "host/models/model.hpp"
#include "host/terminal_view.hpp"
#include "support/error.hpp"
#include "support/platform.hpp"
#include "support/settings_loader.hpp"
#include "support/terminal.hpp"
#include "support/text.hpp"

namespace sqlscout::cli {
namespace {

host::Observer step_printer(const std::string& model) {
  const auto print = [](const std::string& line) {
    if (!line.empty()) std::ignore = std::fprintf(stderr, "%s\n", line.c_str());
  };
  return [=](const host::Event& event) {
    if (std::holds_alternative<host::event::AskingModel>(event)) print("> asking " + terminal_line(model));
    if (const auto* step = std::get_if<host::event::Calling>(&event)) print("> " + host::render_call(step->call));
    if (const auto* step = std::get_if<host::event::ToolReplied>(&event)) print(host::render_reply(step->reply));
  };
}

host::Answer find_answer(const std::string& question, const Settings& settings,
                         std::span<const host::ServerEntry> servers, const std::stop_token& stop) {
  if (trim(question).empty()) fail(ErrorKind::invalid_argument, "The question is empty. Put it in quotes after ask.");
  const auto model = host::open_model(settings.model, settings.model.name);
  const Prompts prompts(settings.prompts_folder);
  const Deadline deadline = Deadline::after(settings.model.ask_timeout, stop);
  try {
    host::Toolbox toolbox(servers, deadline);
    host::Answer answer = host::run_agent({.question = question}, {.strong = model.get()}, toolbox, prompts, deadline,
                                          step_printer(settings.model.name));
    if (answer.outcome == host::Outcome::failed) throw Error(answer.failure, answer.text);
    return answer;
  } catch (const Error& error) {
    // The message may quote the model, a server or the database.
    std::string message = terminal_text(error.what());
    if (error.kind() == ErrorKind::timeout) {
      message = fmt::format("No answer within {} seconds. {} Raise SQLSCOUT_ASK_TIMEOUT, or try a faster model.",
                            std::chrono::duration<double>(settings.model.ask_timeout).count(), message);
    }
    throw Error(error.kind(), message);
  }
}

void print_answer(const host::Answer& answer) {
  if (std::fputs(host::render_answer(answer).c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
    fail(ErrorKind::internal, "Cannot write the answer: {}.", std::generic_category().message(errno));
  }
}

// The settings go by environment, since other users can read a command line.
std::vector<host::ServerEntry> own_server(const Settings& settings) {
  return {{"sqlscout",
           {.arguments = {platform::own_executable(), "serve"}, .environment = settings_as_environment(settings)}}};
}

}  // namespace

void answer_question(const std::string& question, const Settings& settings, const Command& server,
                     const std::stop_token& stop) {
  const std::vector<host::ServerEntry> servers{{"sqlscout", server}};
  print_answer(find_answer(question, settings, servers, stop));
}

int run_ask(const AskOptions& options, const Settings& settings) {
  const auto servers = options.mcp_config.empty() ? own_server(settings) : host::read_mcp_config(options.mcp_config);
  const Interruption interruption;
  print_answer(find_answer(options.question, settings, servers, interruption.token()));
  return 0;
}

}  // namespace sqlscout::cli
