#include "host/report/chart_columns.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "support/error.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

// Exactly, else in any letter case, else without the table that the query wrote before it.
std::vector<std::size_t> columns_named(const QueryResult& result, std::string_view name) {
  const auto matching = [&](auto fits) {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < result.columns.size(); ++i) {
      if (fits(result.columns[i])) found.push_back(i);
    }
    return found;
  };
  auto found = matching([&](const std::string& column) { return column == name; });
  for (const std::string_view form : {name, name.substr(name.rfind('.') + 1)}) {
    if (found.empty()) found = matching([&](const std::string& column) { return equal_ignoring_case(column, form); });
  }
  return found;
}

std::size_t column_named(const QueryResult& result, std::string_view name) {
  const auto found = columns_named(result, name);
  if (found.empty()) {
    fail(ErrorKind::invalid_argument, "the result has no column \"{}\". Its columns are: {}.", name,
         join(result.columns, ", "));
  }
  if (found.size() > 1) {
    fail(ErrorKind::invalid_argument, "several columns are called \"{}\". Give them aliases in the query.", name);
  }
  return found.front();
}

// The one that has most of the columns, and of those the last.
const QueryResult& result_for(const ChartRequest& request, std::span<const QueryResult> results) {
  if (results.empty()) fail(ErrorKind::invalid_argument, "no query has returned rows for it.");
  std::vector<std::string> names{request.x, request.series};
  names.insert(names.end(), request.y.begin(), request.y.end());
  names.insert(names.end(), request.lines.begin(), request.lines.end());
  return *std::ranges::max_element(results.rbegin(), results.rend(), {}, [&](const QueryResult& result) {
    return std::ranges::count_if(names, [&](const std::string& name) { return !columns_named(result, name).empty(); });
  });
}

std::vector<std::size_t> unused_columns(const ChartColumns& chosen, bool numbers) {
  std::vector<std::size_t> unused;
  for (std::size_t i = 0; i < chosen.result->columns.size(); ++i) {
    const bool used = i == chosen.x || i == chosen.series || std::ranges::count(chosen.values, i) > 0;
    if (!used && holds_numbers(*chosen.result, i) == numbers) unused.push_back(i);
  }
  return unused;
}

// Rows such as (month, region, total) mean one series for each region, whether or not the model says so.
std::optional<std::size_t> implied_series(const ChartColumns& chosen) {
  const auto& rows = chosen.result->rows;
  const auto others = unused_columns(chosen, false);
  if (others.size() != 1) return std::nullopt;
  std::set<std::optional<std::string>> labels;
  std::set<std::optional<std::string>> groups;
  std::set<QueryResult::Row> pairs;
  for (const QueryResult::Row& row : rows) {
    labels.insert(row[*chosen.x]);
    groups.insert(row[others.front()]);
    pairs.insert({row[*chosen.x], row[others.front()]});
  }
  // Two customers who share a name do not make a grid: most labels must come again.
  const bool is_grid =
      pairs.size() == rows.size() && labels.size() * 3 <= rows.size() * 2 && groups.size() < rows.size();
  return is_grid ? std::optional(others.front()) : std::nullopt;
}

void choose_labels(ChartColumns& chosen, ChartKind kind) {
  const auto texts = unused_columns(chosen, false);
  const auto numbers = unused_columns(chosen, true);
  const bool one_row = chosen.result->rows.size() == 1 && kind != ChartKind::scatter && !chosen.series;
  if (one_row && (texts.empty() || chosen.values.size() > 1)) return;
  const auto& candidates = kind == ChartKind::scatter || texts.empty() ? numbers : texts;
  if (candidates.empty()) fail(ErrorKind::invalid_argument, "it needs a column for x.");
  chosen.x = candidates.front();
}

void require_numbers(const QueryResult& result, std::size_t column) {
  for (const QueryResult::Row& row : result.rows) {
    if (row[column] && !cell_number(*row[column])) {
      fail(ErrorKind::invalid_argument, R"(the column "{}" holds "{}", which is not a plain number.)",
           result.columns[column], utf8_prefix(*row[column], 60));
    }
  }
}

}  // namespace

std::optional<double> cell_number(std::string_view cell) {
  const auto number = parse_number<double>(cell);
  // Chart.js hangs the page on an axis whose end overflows.
  return number && std::abs(*number) < 1e100 ? number : std::nullopt;
}

bool holds_numbers(const QueryResult& result, std::size_t column) {
  return std::ranges::any_of(result.rows, [&](const auto& row) { return row[column].has_value(); }) &&
         std::ranges::all_of(result.rows, [&](const auto& row) { return !row[column] || cell_number(*row[column]); });
}

ChartColumns choose_columns(const ChartRequest& request, std::span<const QueryResult> results) {
  const QueryResult& result = result_for(request, results);
  const bool is_figure = request.kind == ChartKind::figure;
  ChartColumns chosen{.result = &result};
  if (!request.x.empty() && !is_figure) chosen.x = column_named(result, request.x);
  if (!request.series.empty() && !is_figure) chosen.series = column_named(result, request.series);
  if (chosen.series == chosen.x) chosen.series.reset();
  for (const auto* const names : {&request.y, &request.lines}) {
    for (const std::string& name : *names) {
      const std::size_t column = column_named(result, name);
      std::erase(chosen.values, column);
      chosen.values.push_back(column);
    }
  }
  if (result.rows.empty()) fail(ErrorKind::invalid_argument, "the query returned no rows.");
  if (!chosen.x && !is_figure) choose_labels(chosen, request.kind);
  if (request.y.empty()) {
    const auto numbers = unused_columns(chosen, true);
    chosen.values.insert(chosen.values.begin(), numbers.begin(), numbers.end());
  }
  if (chosen.values.empty()) fail(ErrorKind::invalid_argument, "it needs a column of numbers for y.");
  if (is_figure) return chosen;

  for (const std::size_t column : chosen.values) require_numbers(result, column);
  if (request.kind == ChartKind::scatter) {
    require_numbers(result, *chosen.x);
  } else if (chosen.x && !chosen.series) {
    chosen.series = implied_series(chosen);
  }
  if (request.kind == ChartKind::combination) {
    if (chosen.values.size() < 2) fail(ErrorKind::invalid_argument, "a combination needs two columns of numbers.");
    chosen.lines = std::clamp<std::size_t>(request.lines.size(), 1, chosen.values.size() - 1);
  }
  return chosen;
}

}  // namespace sqlscout::host
