#include "cli/eval/gold.hpp"

#include <algorithm>

#include "db/errors.hpp"

namespace sqlscout::cli {
namespace {

class ComparableRows final : public db::RowSink {
 public:
  void columns(std::span<const db::ResultColumn> columns) override {
    for (const db::ResultColumn& column : columns) kinds_.push_back(column.kind);
    values.resize(columns.size());
  }

  bool row(std::span<const db::Cell> cells) override {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      values[i].push_back(cells[i] ? std::optional(comparable(*cells[i], kinds_[i])) : std::nullopt);
      bytes_ += sizeof(values[i].back()) + cells[i].value_or("").size();
    }
    too_large = values.front().size() > Gold::max_rows || bytes_ > Gold::max_bytes;
    return !too_large;
  }

  host::ValueColumns values;
  bool too_large = false;

 private:
  static std::string comparable(std::string_view value, db::ValueKind kind) {
    if (kind == db::ValueKind::decimal || kind == db::ValueKind::floating) return host::comparable_number(value);
    return kind == db::ValueKind::temporal ? host::comparable_time(value) : std::string(value);
  }

  std::vector<db::ValueKind> kinds_;
  std::size_t bytes_ = 0;
};

}  // namespace

bool spoils_run(ErrorKind kind) {
  return kind == ErrorKind::cancelled || kind == ErrorKind::connection || kind == ErrorKind::configuration;
}

Gold::Gold(tools::Toolbox& database, const host::Question& question, std::stop_token stop)
    : database_(database), stop_(std::move(stop)) {
  for (const std::string& sql : question.gold) {
    std::string problem = "It has no rows, as many wrong queries have.";
    host::ValueColumns values = run(sql, problem);
    if (!values.empty() && !values.front().empty()) {
      accepted_.push_back(std::move(values));
    } else if (problem_.empty()) {
      problem_ = "The gold query is of no use. " + problem;
    }
  }
}

void Gold::judge(host::Score& score) const {
  score.verdict = host::Verdict::wrong;
  if (score.sql.empty()) return;
  const host::ValueColumns given = run(score.sql, score.reason);
  if (given.empty()) return;
  host::Match best = host::Match::none;
  for (const host::ValueColumns& gold : accepted_) best = std::max(best, host::match_rows(gold, given));
  if (best == host::Match::none) {
    const host::ValueColumns& gold = accepted_.front();
    score.reason = fmt::format("The rows differ. Rows by columns: {} by {}, and the gold query's {} by {}.",
                               given.front().size(), given.size(), gold.front().size(), gold.size());
  } else {
    score.verdict = best == host::Match::exact ? host::Verdict::correct : host::Verdict::extra_columns;
  }
}

host::ValueColumns Gold::run(const std::string& sql, std::string& problem) const {
  ComparableRows rows;
  try {
    database_.stream(sql, rows, {.stop = stop_, .client = "sqlscout eval"});
    if (!rows.too_large) return std::move(rows.values);
    problem = fmt::format("It has over {} rows or {} MiB.", max_rows, max_bytes >> 20U);
  } catch (const db::LoginError&) {
    throw;
  } catch (const Error& error) {
    if (spoils_run(error.kind())) throw;
    problem = error.what();
  }
  return {};
}

}  // namespace sqlscout::cli
