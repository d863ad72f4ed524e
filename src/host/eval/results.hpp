// What an evaluation found, kept as JSON lines as it goes, so that a run which was stopped can go on.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "host/messages.hpp"
#include "host/question_file.hpp"
#include "support/open_file.hpp"

namespace sqlscout::host {

enum class Verdict : std::uint8_t {
  correct,
  extra_columns,  // Correct too.
  wrong,
  error,     // A request to the model failed. It counts as wrong, and a resumed run asks again.
  unscored,  // No gold query gave rows to compare with.
};

std::string_view name_of(Verdict verdict);

struct Score {
  Verdict verdict = Verdict::wrong;
  std::string sql;
  std::string reason;  // Why it is not correct.
  int repairs = 0;
  Usage usage;
  double seconds = 0;
};

// One process at a time may have a file.
class ResultsFile {
 public:
  // `setup` names the mode and the models. A file that was written with another is refused.
  ResultsFile(const std::string& path, const std::string& setup);

  // Null unless the file has a right or wrong answer to this very question, judged by the same gold queries.
  [[nodiscard]] const Score* find(const Question& question) const;
  void add(const Question& question, const Score& score);

 private:
  OpenFile file_;
  std::map<std::string, Score> scores_;
};

// Accuracy, repairs, tokens and time: for a person, or as one line of JSON.
std::string summarise_scores(std::span<const Score> scores, const std::string& setup, bool as_json);

}  // namespace sqlscout::host
