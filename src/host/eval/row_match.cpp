#include "host/eval/row_match.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "support/text.hpp"

namespace sqlscout::host {
namespace {

// For each row, a number that rows share when they agree in all the columns paired so far.
using RowClasses = std::vector<std::size_t>;

bool are_same_when_sorted(RowClasses left, RowClasses right) {
  std::ranges::sort(left);
  std::ranges::sort(right);
  return left == right;
}

// Finds a partner among `unpaired` for each gold column from `next` on.
bool pair_columns(const ValueColumns& gold, std::size_t next, const std::vector<const ValueColumn*>& unpaired,
                  const RowClasses& gold_rows, const RowClasses& given_rows) {
  if (next == gold.size()) return true;
  std::map<std::pair<std::size_t, std::optional<std::string_view>>, std::size_t> classes;
  const auto refined = [&](RowClasses rows, const ValueColumn& column) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i] = classes.try_emplace({rows[i], column[i]}, classes.size()).first->second;
    }
    return rows;
  };
  const RowClasses finer_gold = refined(gold_rows, gold[next]);
  for (auto partner = unpaired.begin(); partner != unpaired.end(); ++partner) {
    // Trying twins in every order would take factorial time.
    if (std::any_of(unpaired.begin(), partner, [&](const ValueColumn* tried) { return *tried == **partner; })) continue;
    const RowClasses finer_given = refined(given_rows, **partner);
    if (!are_same_when_sorted(finer_gold, finer_given)) continue;
    std::vector<const ValueColumn*> others = unpaired;
    std::erase(others, *partner);
    if (pair_columns(gold, next + 1, others, finer_gold, finer_given)) return true;
  }
  return false;
}

std::string_view without_idle_zeros(std::string_view text) {
  if (!text.contains('.')) return text;
  text = text.substr(0, text.find_last_not_of('0') + 1);
  return text.ends_with('.') ? text.substr(0, text.size() - 1) : text;
}

}  // namespace

Match match_rows(const ValueColumns& gold, const ValueColumns& given) {
  if (gold.empty() || given.size() < gold.size() || given[0].size() != gold[0].size()) return Match::none;
  std::vector<const ValueColumn*> unpaired;
  for (const ValueColumn& column : given) unpaired.push_back(&column);
  const RowClasses alike(gold[0].size());
  if (!pair_columns(gold, 0, unpaired, alike, alike)) return Match::none;
  return given.size() == gold.size() ? Match::exact : Match::with_extra_columns;
}

std::string comparable_number(std::string_view number) {
  if (!number.contains('e')) number = without_idle_zeros(number);
  const std::optional<double> value = parse_number<double>(number);
  if (value == 0) return "0";
  // Whole numbers stay text, since a double cannot tell large ones apart.
  if (!value || number.find_first_of(".e") == std::string_view::npos) return std::string(number);
  // MySQL gives a quotient of integers four decimals, and rounds halves away from zero.
  const double rounded = std::round(*value * 1e4 * (1 + 1e-15)) / 1e4;
  if (rounded == 0) return fmt::format("{:.3e}", *value);
  return std::string(without_idle_zeros(fmt::format("{:.4f}", rounded)));
}

std::string comparable_time(std::string_view time) {
  constexpr std::string_view midnight = " 00:00:00";
  time = without_idle_zeros(time);
  if (time.ends_with(midnight)) time.remove_suffix(midnight.size());
  return std::string(time);
}

}  // namespace sqlscout::host
