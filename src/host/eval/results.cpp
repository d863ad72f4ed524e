#include "host/eval/results.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <utility>

#include "host/json.hpp"
#include "support/error.hpp"
#include "support/terminal.hpp"

namespace sqlscout::host {
namespace {

constexpr int results_version = 1;
constexpr std::array<std::string_view, 5> verdict_names{"correct", "extra_columns", "wrong", "error", "unscored"};

std::string score_key(const Question& question) {
  return json_line(Json::array({question.database, question.text, question.gold}));
}

// Throws a JSON exception for a line of another shape.
std::pair<Question, Score> read_score(const Json& line) {
  const auto verdict = std::ranges::find(verdict_names, line.at("verdict").get<std::string>()) - verdict_names.begin();
  return {{line.at("id"), line.at("question"), line.at("db"), line.at("gold")},
          {static_cast<Verdict>(verdict),
           line.at("sql"),
           line.at("reason"),
           line.at("repairs"),
           {line.at("input_tokens"), line.at("output_tokens"), line.at("estimated")},
           line.at("seconds")}};
}

// Wilson's, which stays sound for small samples and near 0 and 1.
std::array<double, 2> interval_of_95_percent(double share, double count) {
  constexpr double z = 1.96;
  const double centre = share + (z * z / (2 * count));
  const double reach = z * std::sqrt((share * (1 - share) / count) + (z * z / (4 * count * count)));
  const double scale = 1 + (z * z / count);
  return {std::max(0.0, (centre - reach) / scale), std::min(1.0, (centre + reach) / scale)};
}

}  // namespace

std::string_view name_of(Verdict verdict) { return verdict_names.at(std::to_underlying(verdict)); }

ResultsFile::ResultsFile(const std::string& path, const std::string& setup)
    : file_(path, O_RDWR | O_CREAT | O_APPEND, S_IRUSR | S_IWUSR) {
  if (::flock(file_.descriptor(), LOCK_EX | LOCK_NB) != 0) {
    fail(ErrorKind::configuration, "Another run is writing {}. Wait for it, or name another file in --results.", path);
  }
  if (file_.size() == 0) {
    file_.write(json_line({{"version", results_version}, {"setup", setup}}) + "\n");
    return;
  }
  std::ifstream lines(path, std::ios::binary);
  std::string line;
  std::getline(lines, line);
  const Json head = parse_json(line);
  if (member(head, "version") != results_version || !head.contains("setup") || lines.eof()) {
    fail(ErrorKind::configuration, "{} is not a results file of this version. Name a new file in --results.", path);
  }
  if (text_member(head, "setup") != setup) {
    fail(ErrorKind::configuration, "{} holds the results of \"{}\", not \"{}\". Name a new file in --results.", path,
         terminal_line(text_member(head, "setup")), setup);
  }
  std::size_t whole_bytes = line.size() + 1;
  for (int number = 2; std::getline(lines, line) && !lines.eof(); ++number) {
    whole_bytes += line.size() + 1;
    try {
      const auto [question, score] = read_score(parse_json(line));
      if (score.verdict <= Verdict::wrong) scores_[score_key(question)] = score;
    } catch (const Json::exception&) {
      fail(ErrorKind::configuration, "Line {} of {} is damaged. Delete it, and that question is asked again.", number,
           path);
    }
  }
  // A last line without its end was cut by a kill or a full disk.
  if (::ftruncate(file_.descriptor(), static_cast<off_t>(whole_bytes)) != 0) file_.fail_to("write");
}

const Score* ResultsFile::find(const Question& question) const {
  const auto found = scores_.find(score_key(question));
  return found == scores_.end() ? nullptr : &found->second;
}

void ResultsFile::add(const Question& question, const Score& score) {
  file_.write(json_line({{"id", question.id},
                         {"db", question.database},
                         {"question", question.text},
                         {"gold", question.gold},
                         {"verdict", name_of(score.verdict)},
                         {"sql", score.sql},
                         {"reason", score.reason},
                         {"repairs", score.repairs},
                         {"input_tokens", score.usage.input_tokens},
                         {"output_tokens", score.usage.output_tokens},
                         {"estimated", score.usage.estimated},
                         {"seconds", score.seconds}}) +
              "\n");
}

std::string summarise_scores(std::span<const Score> scores, const std::string& setup, bool as_json) {
  const auto count = [&](Verdict verdict) { return std::ranges::count(scores, verdict, &Score::verdict); };
  Score total;
  for (const Score& score : scores) {
    total.repairs += score.repairs;
    total.usage += score.usage;
    total.seconds += score.seconds;
  }
  const auto scored = std::ssize(scores) - count(Verdict::unscored);
  if (scored == 0) fail(ErrorKind::invalid_argument, "No question could be scored. Mend the gold queries named above.");
  const auto mean = [&](auto sum) { return static_cast<double>(sum) / static_cast<double>(scored); };
  const auto correct = count(Verdict::correct) + count(Verdict::extra_columns);
  const auto interval = interval_of_95_percent(mean(correct), static_cast<double>(scored));
  if (as_json) {
    return json_line({{"setup", setup},
                      {"scored", scored},
                      {"correct", correct},
                      {"extra_columns", count(Verdict::extra_columns)},
                      {"errors", count(Verdict::error)},
                      {"unscored", count(Verdict::unscored)},
                      {"accuracy", mean(correct)},
                      {"interval", interval},
                      {"repairs", total.repairs},
                      {"input_tokens", total.usage.input_tokens},
                      {"output_tokens", total.usage.output_tokens},
                      {"estimated", total.usage.estimated},
                      {"seconds", total.seconds}}) +
           "\n";
  }
  return fmt::format(
      "Setup:    {}\n"
      "Accuracy: {:.1f}% ({} of {}; 95% interval {:.0f}% to {:.0f}%)\n"
      "          right with extra columns: {}; wrong for a failed request: {}; left out for their gold query: {}\n"
      "Repairs:  {:.2f} a question\n"
      "Tokens:   {:.0f} read and {:.0f} written a question{}\n"
      "Time:     {:.1f} s a question\n",
      terminal_line(setup), 100 * mean(correct), correct, scored, 100 * interval[0], 100 * interval[1],
      count(Verdict::extra_columns), count(Verdict::error), count(Verdict::unscored), mean(total.repairs),
      mean(total.usage.input_tokens), mean(total.usage.output_tokens), total.usage.estimated ? " (estimated)" : "",
      mean(total.seconds));
}

}  // namespace sqlscout::host
