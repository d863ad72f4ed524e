#include "host/loop/conclusion.hpp"

#include <algorithm>
#include <ranges>

#include "host/loop/figures.hpp"
#include "host/loop/sql_outline.hpp"
#include "host/sql_blocks.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

std::vector<QueryResult> all_results(const Steering& steering) {
  std::vector<QueryResult> results;
  for (const Steering::Run& run : steering.runs()) results.push_back(run.result);
  return results;
}

Evidence evidence_beside_rows(const Request& request, const Findings& findings) {
  Evidence evidence{.tool_output = findings.tool_output,
                    .given = fmt::format("{}\n{}", request.question,
                                         request.as_of.empty() ? findings.briefing.server().now : request.as_of)};
  for (const Attachment& file : request.attachments)
    evidence.files += fmt::format("{}\n{}\n{}\n", file.name, file.cut, file.text);
  for (const Exchange& exchange : request.conversation.exchanges) {
    evidence.given += '\n' + exchange.question;
    evidence.earlier += exchange.answer + '\n';
  }
  return evidence;
}

// The latest, and earlier ones that the reply quotes or takes a figure from, which so bring their warnings along.
std::vector<QueryResult> results_behind(const Intent& reply, const Steering& steering, Evidence evidence) {
  std::vector<QueryResult> results;
  const auto untraced = [&] {
    evidence.results = results;
    return check_figures(reply.words, evidence).untraced.size();
  };
  for (const Steering::Run& run : std::views::reverse(steering.runs())) {
    const bool is_needed =
        run.round == steering.runs().back().round ||
        std::ranges::any_of(reply.queries, [&](const std::string& sql) { return same_query(sql, run.result.sql); });
    const std::size_t without = is_needed ? 0 : untraced();
    results.push_back(run.result);
    if (!is_needed && untraced() >= without) results.pop_back();
  }
  std::ranges::reverse(results);
  return results;
}

// Takes out tables that the model retyped, if the rows are shown anyway, and turns each conflict into a caveat.
std::string sift_lines(std::string_view words, bool shows_rows, std::vector<std::string>& conflicts) {
  std::string kept;
  for (const auto part : std::views::split(words, '\n')) {
    const std::string_view line(part.begin(), part.end());
    if (shows_rows && trim(line).starts_with('|') && trim(line).ends_with('|')) continue;
    if (trim(line).empty() && kept.ends_with("\n\n")) continue;
    const auto conflict = after_label(line, "CONFLICT");
    if (conflict && conflicts.empty()) conflicts.emplace_back("A file and the database disagree, as the answer says.");
    kept.append(conflict.value_or(line)) += '\n';
  }
  return std::string(trim(kept));
}

std::vector<TableUsed> tables_read(std::span<const QueryResult> results, const Briefing& briefing) {
  std::vector<TableUsed> tables;
  const std::string& database = briefing.server().default_database;
  for (const QueryResult& result : results) {
    for (const NamedTable& named : outline_of(result.sql).tables) {
      const TableUsed* const known = briefing.find(named.name);
      const bool is_whole = named.name.contains('.') || database.empty();
      TableUsed table = known != nullptr ? *known : TableUsed{is_whole ? named.name : database + '.' + named.name};
      if (std::ranges::find(tables, table.name, &TableUsed::name) == tables.end()) tables.push_back(std::move(table));
    }
  }
  return tables;
}

std::string basis_of(const Answer& answer, const Request& request, const ServerFacts& server,
                     std::span<const std::string> from_files) {
  std::vector<std::string> sentences;
  for (const QueryResult& result : answer.results) {
    const SqlOutline outline = outline_of(result.sql);
    std::vector<std::string> names;
    for (const NamedTable& table : outline.tables) {
      if (std::ranges::find(names, table.name) == names.end()) names.push_back(table.name);
    }
    if (names.empty()) continue;
    sentences.push_back(fmt::format("Rows of {}{}{}.", join(names, ", "), outline.conditions.empty() ? "" : " where ",
                                    join(outline.conditions, "; ")));
  }
  if (!answer.results.empty() && !server.now.empty()) {
    sentences.push_back(fmt::format("Today is {}{} in time zone {}.", request.as_of.empty() ? "" : "taken as ",
                                    request.as_of.empty() ? server.now.substr(0, 10) : request.as_of,
                                    server.time_zone));
  }
  std::vector<std::string> files(request.attachments.size());
  std::ranges::transform(request.attachments, files.begin(), &Attachment::name);
  if (!files.empty()) sentences.push_back(fmt::format("Attached: {}.", join(files, ", ")));
  if (!from_files.empty()) sentences.push_back(fmt::format("From a file, not the rows: {}.", join(from_files, "; ")));
  return join(sentences, " ");
}

void add_caveats(Answer& answer, const Request& request, const Steering& steering) {
  const auto add = [&](std::string caveat) {
    if (std::ranges::find(answer.caveats, caveat) == answer.caveats.end()) answer.caveats.push_back(std::move(caveat));
  };
  for (const QueryResult& result : answer.results) {
    if (is_blank(result)) {
      add(result.rows.empty() ? "A query found no rows."
                              : "A query gave only NULL: no row matched, or none has a value. That is not zero.");
    }
    if (const std::string* const reason = steering.objection_to(result.sql)) add("The reviewer objected: " + *reason);
  }
  const auto& failed = steering.open_failure();
  if (steering.tried_to_write()) add("Nothing was changed: sqlscout only reads.");
  if (failed && !outline_of(failed->sql).changes_data) add("A query failed: " + failed->failure.message);
  for (const Attachment& file : request.attachments) {
    if (!file.cut.empty()) add(fmt::format("{}: {}", file.name, file.cut));
  }
  if (!answer.untraced.empty()) {
    add(fmt::format("Not found in the rows, so marked{}: {}", untraced_mark, join(answer.untraced, "; ")));
  }
}

// A title stands over the rows, so it may name the bounds in their SQL.
void check_titles(Answer& answer, Evidence evidence) {
  for (const QueryResult& result : answer.results) evidence.given += '\n' + result.sql;
  for (Chart& chart : answer.charts) {
    CheckedText title = check_figures(chart.title, evidence);
    chart.title = std::move(title.text);
    for (std::string& figure : title.untraced) {
      if (std::ranges::count(answer.untraced, figure) == 0) answer.untraced.push_back(std::move(figure));
    }
  }
}

bool has_warnings(const Answer& answer) {
  return !answer.caveats.empty() || std::ranges::any_of(answer.results, [](const QueryResult& result) {
    return result.truncated || !result.warnings.empty();
  });
}

}  // namespace

Answer conclude(const Intent& reply, const Request& request, const Findings& findings) {
  const Steering& steering = findings.steering;
  const bool asks_back = reply.label == Label::clarify || reply.label == Label::missing;
  const bool lacks_rows = !findings.has_evidence() && reply.label == Label::none && !steering.tried_to_write();
  Answer answer{.caveats = findings.caveats, .usage = findings.usage, .repairs = steering.repairs()};

  ChartedText charted = take_charts(reply.words, all_results(steering));
  std::vector<std::string> conflicts;
  const Intent sifted{.words = sift_lines(charted.text, !steering.runs().empty(), conflicts), .queries = reply.queries};
  Evidence evidence = evidence_beside_rows(request, findings);
  answer.results = results_behind(sifted, steering, evidence);
  if (!charted.charts.empty() && take_charts(reply.words, answer.results).charts.size() < charted.charts.size()) {
    answer.results = all_results(steering);
  }
  evidence.results = answer.results;
  // The numbers in a question back are choices, not findings.
  const bool is_checked = reply.label != Label::clarify;
  CheckedText checked = is_checked ? check_figures(sifted.words, evidence) : CheckedText{.text = sifted.words};
  if (lacks_rows && steering.open_failure()) {
    const ToolFailure& failure = steering.open_failure()->failure;
    return failed_answer(
        failure.kind,
        fmt::format("No query succeeded. The last error: {}\nThe model says: {}", failure.message, checked.text),
        findings);
  }

  answer.text = std::move(checked.text);
  answer.untraced = std::move(checked.untraced);
  answer.charts = std::move(charted.charts);
  check_titles(answer, evidence);
  answer.tables = tables_read(answer.results, findings.briefing);
  answer.basis = basis_of(answer, request, findings.briefing.server(), checked.from_files);
  if (reply.label == Label::chat && !findings.has_evidence() && !is_greeting(request.question)) {
    answer.basis = trim("No query was run. " + answer.basis);
  }
  if (lacks_rows) answer.caveats.emplace_back("No query was run, so this answer does not rest on any rows.");
  if (!request.attachments.empty()) std::ranges::move(conflicts, std::back_inserter(answer.caveats));
  for (const std::string& problem : charted.problems) answer.caveats.push_back("A chart was not drawn: " + problem);
  add_caveats(answer, request, steering);
  if (has_warnings(answer)) answer.outcome = Outcome::with_warnings;
  if (asks_back) answer.outcome = Outcome::needs_clarification;
  return answer;
}

Answer failed_answer(ErrorKind kind, std::string reason, const Findings& findings) {
  Answer answer{.outcome = Outcome::failed,
                .text = std::move(reason),
                .failure = kind,
                .results = results_behind({}, findings.steering, {}),
                .usage = findings.usage,
                .repairs = findings.steering.repairs()};
  answer.tables = tables_read(answer.results, findings.briefing);
  return answer;
}

}  // namespace sqlscout::host
