#include "cli/eval/baseline.hpp"

#include <array>

#include "cli/assistant.hpp"
#include "host/json.hpp"
#include "host/models/model.hpp"
#include "host/models/token_estimate.hpp"
#include "host/sql_blocks.hpp"
#include "tools/toolbox.hpp"

namespace sqlscout::cli {

Baseline::Baseline(Settings settings, const std::string& as_of, const std::stop_token& stop)
    : model_(settings.model), prompts_(settings.prompts_folder) {
  settings.source.notes_folder.clear();
  settings.source.values.rows = 0;
  settings.source.limits.max_result_bytes = 1'000'000'000;
  settings.search = {};
  tools::Toolbox database(settings);
  const auto call = [&](const char* tool, host::Json arguments) {
    arguments["format"] = "json";
    const server::ToolResult result =
        database.call_tool(tool, arguments, {.stop = stop, .client = "sqlscout eval"}).value();
    if (result.is_error) {
      fail(ErrorKind::configuration, "Cannot read the schema. {}", host::read_failure({result.text, true}).message);
    }
    return host::parse_json(result.text);
  };
  const host::Json listing = call(host::list_tool, {});
  std::string schema;
  for (const host::Json& table : host::list_member(listing, "tables")) {
    const host::Json described = call(host::schema_tool, {{"table_names", host::Json::array({table.at("name")})}});
    schema += host::text_member(described.at("tables").at(0), "ddl");
  }
  facts_ = {{"version", host::text_member(listing, "version")},
            {"now", as_of.empty() ? host::text_member(listing, "now") : as_of},
            {"schema", std::move(schema)}};
}

host::Message Baseline::prompt(const std::string& question) const {
  Prompts::Values values = facts_;
  values["question"] = question;
  return {.text = prompts_.fill("eval/baseline", values)};
}

host::Answer Baseline::answer(const std::string& question, const std::stop_token& stop,
                              const host::Observer& observer) const {
  const std::array messages{prompt(question)};
  // Some servers would cut it without a word.
  if (const std::size_t tokens = host::estimate_tokens(messages); tokens > model_.context_tokens) {
    fail(ErrorKind::configuration,
         "The whole schema takes about {} tokens, and SQLSCOUT_CONTEXT_TOKENS is {}. Raise that, or use --count-input.",
         tokens, model_.context_tokens);
  }
  try {
    observer(host::event::AskingModel{});
    const host::ModelReply reply =
        host::open_model(model_, main_model(model_))->reply(messages, {}, Deadline::after(model_.ask_timeout, stop));
    observer(host::event::ModelReplied{reply.usage});
    host::Answer answer{.text = reply.message.text, .usage = reply.usage};
    const host::Prose prose = host::split_prose(reply.message.text, reply.cut_short);
    if (!prose.queries.empty()) answer.results.push_back({.sql = prose.queries.front()});
    return answer;
  } catch (const Error& error) {
    return {.outcome = host::Outcome::failed, .text = error.what(), .failure = error.kind()};
  }
}

}  // namespace sqlscout::cli
