#include "sql/cost/plan.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "support/error.hpp"

namespace sqlscout::sql {
namespace {

bool scans(const PlanStep& step) { return step.access == "ALL" || step.access == "index"; }

// Whether the first rows found are the answer. A scan with a condition may find none before its end.
bool can_stop_early(std::span<const PlanStep> steps) {
  return std::ranges::none_of(steps, [](const PlanStep& step) {
    return step.extra.contains("filesort") || step.extra.contains("temporary") ||
           (scans(step) && step.extra.contains("Using where"));
  });
}

// A scan's join condition of which the server has no estimate is shown as keeping every row. Taken at its word, a chain
// of joins over tiny tables would come to billions. A third is what MySQL assumes of an inequality.
constexpr double assumed_share = 1.0 / 3;

bool has_unestimated_join(std::span<const PlanStep> plan, const PlanStep& step) {
  const bool is_joined = &step != plan.data() && (&step - 1)->select == step.select;
  return is_joined && scans(step) && step.filtered >= 100 && step.extra.contains("Using where");
}

// By what the server's count of each derived table's rows is too high for the same reason.
std::map<std::string, double> derived_shares(std::span<const PlanStep> plan) {
  std::map<std::string, double> shares;
  for (const PlanStep& step : plan) {
    if (has_unestimated_join(plan, step)) {
      shares.try_emplace("<derived" + step.select + ">", 1).first->second *= assumed_share;
    }
  }
  return shares;
}

std::string in_round_figures(double rows) {
  if (rows >= 1e15) return fmt::format("{:.0e}", rows);
  const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(rows)) - 1));
  return fmt::format("{:.0f}", std::ceil(rows / unit) * unit);
}

}  // namespace

void PlanCheck::judge(std::span<const PlanStep> plan) const {
  const auto shares = derived_shares(plan);
  double examined = 0;
  double outer_rows = 1;  // Of the last SELECT that runs once: a dependent subquery runs for each.
  double worst = 0;
  const TableRead* cause = nullptr;
  for (auto first = plan.begin(); first != plan.end();) {
    const auto end =
        std::find_if(first, plan.end(), [&](const PlanStep& step) { return step.select != first->select; });
    const bool is_dependent = first->select_type.starts_with("DEPENDENT") || first->select_type.starts_with("LATERAL");
    const bool stops = stops_after && first == plan.begin() && can_stop_early({first, end});
    double rows = is_dependent ? outer_rows : 1;
    for (const PlanStep& step : std::span(first, end)) {
      const auto read = std::ranges::find(reads, step.alias, &TableRead::alias);
      const auto share = scans(step) ? shares.find(step.alias) : shares.end();
      const double found = std::max(step.rows * (share == shares.end() ? 1 : share->second), 1.0);
      const double kept =
          std::max(found * (has_unestimated_join(plan, step) ? assumed_share : step.filtered / 100), 1.0);
      const bool is_hashed = step.extra.contains("hash join") || step.extra.contains("BNLH");
      double here = rows * found;
      if (is_hashed && (read == reads.end() || read->has_equal_join)) {
        here = found;
        rows = std::max(rows, kept);
      } else {
        rows *= kept;
      }
      if (stops && !is_hashed) here = std::min(here, *stops_after * 100 / std::max(step.filtered, 0.01));
      if (stops && is_hashed) here = std::min(here, std::max(found, *stops_after));
      if (stops) rows = std::min(rows, *stops_after);
      examined += here;
      // An index lookup is dear only because of the rows before it.
      const double blame = scans(step) ? here : found;
      if (blame > worst && read != reads.end()) {
        worst = blame;
        cause = &*read;
      }
    }
    if (!is_dependent) outer_rows = first == plan.begin() ? rows : std::max(outer_rows, rows);
    first = end;
  }
  if (examined <= static_cast<double>(budget)) return;
  refuse_cost(counts_hidden_rows ? std::nullopt : std::optional(examined), budget,
              cause == nullptr ? "Narrow it." : cause->advice);
}

void refuse_cost(std::optional<double> rows, std::uint64_t budget, const std::string& advice) {
  fail(ErrorKind::too_expensive, "Refused: the query would examine {} rows, and SQLSCOUT_MAX_SCAN_ROWS allows {}. {}",
       rows ? "about " + in_round_figures(*rows) : "too many", budget, advice);
}

}  // namespace sqlscout::sql
