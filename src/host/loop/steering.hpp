// Keeps account of a question's queries, and says from the kind of their trouble what the model should do next.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/query_result.hpp"

namespace sqlscout::host {

class Steering {
 public:
  static constexpr int max_repairs = 3;

  struct Run {
    int round = 0;
    QueryResult result;
  };
  struct Failed {
    std::string sql;
    ToolFailure failure;
  };
  struct Objection {
    std::string sql;
    std::string reason;
  };

  // Starts a round of queries, which is a repair if the last had trouble. False if no repair is left.
  // The first round that only repeats failed queries costs none, since the model is yet to be told so.
  bool begin_round(bool only_repeats);
  void record_result(QueryResult result);
  void record_failure(const std::string& sql, ToolFailure failure);
  // Whether the query is to be held back, which takes a repair to be left.
  bool record_objection(const std::string& sql, std::string reason);

  // Which of a reply's fenced queries is to run. Null if they only quote what has run.
  [[nodiscard]] const std::string* requested_query(std::span<const std::string> blocks) const;
  [[nodiscard]] const ToolFailure* earlier_failure(const std::string& sql) const;
  [[nodiscard]] const std::string* objection_to(const std::string& sql) const;

  // The name of the prompt that follows this round.
  [[nodiscard]] std::string advice() const;
  [[nodiscard]] bool in_trouble() const { return trouble_ != Trouble::none; }
  // Whether this round failed, and no other may follow.
  [[nodiscard]] bool is_exhausted() const;

  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
  // The latest, until a later round gives rows.
  [[nodiscard]] const std::optional<Failed>& open_failure() const { return open_failure_; }
  [[nodiscard]] int repairs() const { return repairs_; }
  [[nodiscard]] bool tried_to_write() const { return writes_ > 0; }

 private:
  // The worst of a round counts, and these are in that order.
  enum class Trouble : std::uint8_t { none, blank, warning, objection, failure };

  std::vector<Run> runs_;
  std::vector<Failed> failures_;
  std::vector<Objection> objections_;
  std::optional<Failed> open_failure_;
  Trouble trouble_ = Trouble::none;
  bool repeated_ = false;  // In this round.
  bool told_of_repeating_ = false;
  int round_ = 0;
  int repairs_ = 0;
  int writes_ = 0;
};

}  // namespace sqlscout::host
