#include "cli/ask.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "cli/answer_files.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/interruption.hpp"
#include "cli/saved_conversation.hpp"
#include "host/json_view.hpp"
#include "host/question_file.hpp"
#include "host/step_view.hpp"
#include "host/terminal_view.hpp"
#include "support/stopwatch.hpp"
#include "support/terminal.hpp"
#include "support/text.hpp"

namespace sqlscout::cli {
namespace {

using host::Outcome;

int exit_code_of(Outcome outcome) { return std::array{0, 2, 3, 1}.at(std::to_underlying(outcome)); }

bool is_for_programs(const AskOptions& options) { return options.json || options.events; }

void print_json_answer(const AskOptions& options, host::Json answer) {
  if (options.events) answer["event"] = "answer";
  print_result(host::json_line(answer) + "\n");
}

host::Answer answer_as_told(const AskOptions& options, Assistant& assistant, const host::Request& request,
                            const std::stop_token& stop) {
  if (options.events) {
    return assistant.answer(
        request, stop, [](const host::Event& event) { print_result(host::json_line(host::event_json(event)) + "\n"); });
  }
  return options.quiet ? assistant.answer(request, stop, {}) : answer_with_steps(assistant, request, stop);
}

// The outcome once the files are written: one that was asked for and is missing fails the command.
Outcome write_files(const AskOptions& options, const Settings& settings, const host::Answer& answer, host::Json& json,
                    const std::stop_token& stop) {
  if (answer.outcome > Outcome::with_warnings) {
    for (const std::string& path : {options.report, options.out}) {
      if (!path.empty()) print_problem(fmt::format("{} was not written, since there is no answer.", path));
    }
    return answer.outcome;
  }
  try {
    if (!options.report.empty()) {
      write_answer_report(options.report, options.question, answer, settings);
      json["report"] = options.report;
    } else if (!answer.charts.empty() && !is_for_programs(options)) {
      print_progress("To see the chart, add --report FILE.html.\n");
    }
    if (options.out.empty()) return answer.outcome;
    const tools::Streamed written = export_rows(options.out, answer, options, settings, stop);
    json["out"] = {{"path", options.out}, {"rows", written.rows}, {"warnings", written.warnings}};
    return written.warnings.empty() ? answer.outcome : Outcome::with_warnings;
  } catch (const Error& error) {
    print_problem(error.what());
    json["error"] = host::error_json(error.kind(), error.what());
    return Outcome::failed;
  }
}

Outcome ask_one(const AskOptions& options, const Settings& settings) {
  if (trim(options.question).empty()) {
    fail(ErrorKind::invalid_argument, "The question is empty. Put it in quotes after ask, or give --batch FILE.");
  }
  if (!options.out.empty()) check_export(options.out, options);
  if (!options.report.empty()) check_report(options.report, options);
  host::Request request = request_for(options, settings);
  Assistant assistant(settings, servers_for(options));
  SavedConversation conversation(options, settings);
  request.question = options.question;
  request.conversation = conversation.so_far();

  const Interruption interruption;
  const Stopwatch stopwatch;
  host::Answer answer = answer_as_told(options, assistant, request, interruption.token());
  conversation.add(options.question, answer);
  if (!is_for_programs(options)) print_answer(answer);
  host::Json json = answer_json(answer);
  json.update({{"question", options.question}, {"seconds", stopwatch.seconds()}});
  if (!conversation.name().empty()) json["session"] = conversation.name();
  const Outcome outcome = write_files(options, settings, answer, json, interruption.token());
  json["outcome"] = name_of(outcome);
  if (is_for_programs(options)) print_json_answer(options, std::move(json));
  return outcome;
}

// Each question stands alone. Returns the worst outcome.
Outcome ask_batch(const AskOptions& options, const Settings& settings) {
  const std::vector<host::Question> questions = host::read_questions(options.batch);
  if (!options.mcp_config.empty() &&
      std::ranges::any_of(questions, [](const host::Question& question) { return !question.database.empty(); })) {
    fail(ErrorKind::invalid_argument, "With --mcp-config a question cannot choose its \"db\". Leave one of them out.");
  }
  host::Request request = request_for(options, settings);
  Assistant assistant(settings, servers_for(options));
  const Interruption interruption;
  Outcome worst = Outcome::answered;
  for (const host::Question& question : questions) {
    if (interruption.token().stop_requested()) fail(ErrorKind::cancelled, "The other questions were not asked.");
    if (!is_for_programs(options)) {
      print_result(fmt::format("{}Question {}: {}\n\n", &question == questions.data() ? "" : "\n",
                               terminal_line(question.id), terminal_line(question.text)));
    }
    request.question = question.text;
    assistant.use_database(question.database);
    const Stopwatch stopwatch;
    const host::Answer answer = answer_as_told(options, assistant, request, interruption.token());
    worst = std::max(worst, answer.outcome);
    if (is_for_programs(options)) {
      host::Json json = answer_json(answer);
      json.update({{"id", question.id}, {"question", question.text}, {"seconds", stopwatch.seconds()}});
      print_json_answer(options, std::move(json));
    } else {
      print_result((answer.outcome == Outcome::failed ? "No answer. " : "") + host::render_answer(answer));
    }
  }
  return worst;
}

}  // namespace

host::Answer answer_with_steps(Assistant& assistant, const host::Request& request, const std::stop_token& stop) {
  const Stopwatch stopwatch;
  host::StepView steps;
  host::Answer answer =
      assistant.answer(request, stop, [&](const host::Event& event) { print_progress(steps.render(event)); });
  print_progress(steps.render_totals(answer, stopwatch.seconds()) + "\n");
  return answer;
}

void print_answer(const host::Answer& answer) {
  if (answer.outcome == Outcome::failed) {
    print_problem(answer.text);
  } else {
    print_result(host::render_answer(answer));
  }
}

void answer_question(const std::string& question, const Settings& settings, const Command& server,
                     const std::stop_token& stop) {
  Assistant assistant(settings, {{"sqlscout", server}});
  const host::Answer answer = answer_with_steps(assistant, {.question = question}, stop);
  if (answer.outcome == Outcome::failed) throw Error(answer.failure, terminal_text(answer.text));
  print_answer(answer);
}

int run_ask(const AskOptions& options, const Settings& settings) {
  try {
    return exit_code_of(options.batch.empty() ? ask_one(options, settings) : ask_batch(options, settings));
  } catch (const Error& error) {
    print_problem(error.what());
    if (is_for_programs(options)) {
      print_json_answer(options,
                        host::answer_json({.outcome = Outcome::failed, .text = error.what(), .failure = error.kind()}));
    }
    return exit_code_of(Outcome::failed);
  }
}

}  // namespace sqlscout::cli
