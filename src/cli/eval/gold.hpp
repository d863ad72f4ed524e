// Judges a query by running it and the gold queries, through the guard, and comparing all of their rows.
#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "host/eval/results.hpp"
#include "host/eval/row_match.hpp"
#include "support/error.hpp"
#include "tools/toolbox.hpp"

namespace sqlscout::cli {

// Both members fail only for what is no query's fault, such as a database that is down.
class Gold {
 public:
  static constexpr std::size_t max_rows = 100'000;
  static constexpr std::size_t max_bytes = 256U << 20U;

  Gold(tools::Toolbox& database, const host::Question& question, std::stop_token stop);

  // Why the question cannot be scored, if it cannot.
  [[nodiscard]] std::string problem() const { return accepted_.empty() ? problem_ : ""; }
  // Sets the verdict on score.sql, and the reason for it.
  void judge(host::Score& score) const;

 private:
  // None, with the reason in `problem`, if the query fails.
  host::ValueColumns run(const std::string& sql, std::string& problem) const;

  tools::Toolbox& database_;
  std::stop_token stop_;
  std::vector<host::ValueColumns> accepted_;
  std::string problem_;
};

// Whether other questions would meet this failure too.
bool spoils_run(ErrorKind kind);

}  // namespace sqlscout::cli
