#include "cli/assistant.hpp"

#include <chrono>

#include "cli/commands.hpp"
#include "host/agent.hpp"
#include "support/platform.hpp"
#include "support/settings_loader.hpp"
#include "support/terminal.hpp"
#include "support/text.hpp"

namespace sqlscout::cli {
namespace {

bool is_calendar_date(std::string_view text) {
  if (text.size() != 10 || text[4] != '-' || text[7] != '-') return false;
  const auto part = [&](std::size_t start, std::size_t size) {
    return parse_number<std::uint16_t>(text.substr(start, size)).value_or(0);
  };
  return part(0, 4) > 0 && (std::chrono::year(part(0, 4)) / part(5, 2) / part(8, 2)).ok();
}

}  // namespace

const std::string& main_model(const ModelSettings& settings) {
  return settings.strong_name.empty() ? settings.name : settings.strong_name;
}

std::string fast_model(const ModelSettings& settings) {
  const std::string& name = settings.fast_name.empty() ? settings.name : settings.fast_name;
  return name == main_model(settings) ? "" : name;
}

host::Request request_for(const QuestionOptions& options, const Settings& settings) {
  if (!options.as_of.empty() && !is_calendar_date(options.as_of)) {
    fail(ErrorKind::invalid_argument, "--as-of {} is not a date. Write it as YYYY-MM-DD.",
         terminal_line(options.as_of));
  }
  host::Request request{.as_of = options.as_of};
  for (const std::string& path : options.files) {
    // A byte of figures is nearly a token, and the schema and the rows need room too.
    request.attachments.push_back(
        host::read_attachment(path, settings.model.context_tokens / 2 / options.files.size()));
  }
  return request;
}

std::vector<host::ServerEntry> servers_for(const QuestionOptions& options) {
  return options.mcp_config.empty() ? std::vector<host::ServerEntry>() : host::read_mcp_config(options.mcp_config);
}

Assistant::Assistant(Settings settings, std::vector<host::ServerEntry> servers)
    : settings_(std::move(settings)), servers_(std::move(servers)), prompts_(settings_.prompts_folder) {
  const ModelSettings& models = settings_.model;
  strong_ = host::open_model(models, main_model(models));
  if (!fast_model(models).empty()) fast_ = host::open_model(models, fast_model(models));
  if (!models.reviewer_name.empty()) reviewer_ = host::open_model(models, models.reviewer_name);
}

Assistant::~Assistant() = default;

void Assistant::use_database(const std::string& database) {
  if (database != database_) toolbox_.reset();
  database_ = database;
}

// The settings go by environment, since other users can read a command line.
host::ServerEntry Assistant::own_server() const {
  Settings settings = settings_;
  if (!database_.empty()) settings.source.login.database = database_;
  return {"sqlscout",
          {.arguments = {platform::own_executable(), "serve"}, .environment = settings_as_environment(settings)}};
}

host::Answer Assistant::answer(host::Request request, const std::stop_token& stop, const host::Observer& observer) {
  request.max_tokens = settings_.model.ask_tokens;
  request.context_tokens = settings_.model.context_tokens;
  const Deadline deadline = Deadline::after(settings_.model.ask_timeout, stop);
  host::Answer answer;
  try {
    if (!toolbox_) {
      toolbox_ = std::make_unique<host::Toolbox>(servers_.empty() ? std::vector{own_server()} : servers_, deadline);
    }
    answer = host::run_agent(request, {.strong = strong_.get(), .fast = fast_.get(), .reviewer = reviewer_.get()},
                             *toolbox_, prompts_, deadline, observer);
  } catch (const Error& error) {
    answer = {.outcome = host::Outcome::failed, .text = error.what(), .failure = error.kind()};
  }
  if (answer.outcome != host::Outcome::failed) return answer;
  if (answer.failure == ErrorKind::connection) toolbox_.reset();  // A server may have died.
  if (answer.failure == ErrorKind::timeout && deadline.passed()) {
    answer.text = fmt::format("No answer within {} seconds. {} Raise SQLSCOUT_ASK_TIMEOUT, or try a faster model.",
                              std::chrono::duration<double>(settings_.model.ask_timeout).count(), answer.text);
  }
  return answer;
}

}  // namespace sqlscout::cli
