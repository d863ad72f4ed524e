#include "host/report/chart.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

#include "host/json.hpp"
#include "host/report/chart_columns.hpp"
#include "host/sql_blocks.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

using ChartCell = std::optional<std::string>;

constexpr std::size_t max_charts = 12;
constexpr std::size_t max_series = 12;  // The page has as many colours.

bool shows_shares(ChartKind kind) { return kind == ChartKind::pie || kind == ChartKind::ring; }
bool shows_sizes(ChartKind kind) { return shows_shares(kind) || kind == ChartKind::rose || kind == ChartKind::funnel; }

std::size_t max_labels(ChartKind kind) {
  if (shows_sizes(kind)) return max_series;
  if (kind == ChartKind::bar) return 50;
  return kind == ChartKind::column || kind == ChartKind::combination ? 200 : 5000;
}

std::string label_of(const ChartCell& cell) { return !cell ? "(NULL)" : cell->empty() ? "(empty)" : *cell; }

// The places of a column's values, in the order in which they first come.
struct Places {
  std::size_t of(const ChartCell& cell) {
    const auto [entry, added] = known.try_emplace(cell, labels.size());
    if (added) labels.push_back(label_of(cell));
    return entry->second;
  }

  std::map<ChartCell, std::size_t> known;
  std::vector<std::string> labels;
};

void fill_from_one_row(Chart& chart, const ChartColumns& chosen) {
  const QueryResult& result = *chosen.result;
  if (result.rows.size() > 1) {
    fail(ErrorKind::invalid_argument, "a figure needs one row, and the query returned {}.", result.rows.size());
  }
  ChartSeries& series = chart.series.emplace_back();
  for (const std::size_t column : chosen.values) {
    chart.labels.push_back(result.columns[column]);
    series.values.push_back(result.rows.front()[column]);
  }
}

// Lines run from the earliest to the latest, whatever the query's ORDER BY. So do several series that each ascend,
// since the order of first appearance would put last a month that the first series lacks.
std::vector<const QueryResult::Row*> rows_in_drawing_order(ChartKind kind, const ChartColumns& chosen) {
  const std::size_t x = *chosen.x;
  std::vector<const QueryResult::Row*> rows;
  for (const QueryResult::Row& row : chosen.result->rows) {
    if (row[x] || kind != ChartKind::scatter) rows.push_back(&row);
  }
  const bool numbers = holds_numbers(*chosen.result, x);
  const auto key = [&](const QueryResult::Row* row) {
    const ChartCell& cell = (*row)[x];
    return std::tuple(!cell, numbers && cell ? *cell_number(*cell) : 0.0, cell.value_or(""));
  };
  // Only dates whose parts are padded sort as text: 2025-02, not 2025-2.
  const auto shape = [&](const QueryResult::Row* row) {
    std::string text = (*row)[x].value_or("");
    std::ranges::replace_if(text, is_ascii_digit, '0');
    return text;
  };
  std::set<std::string> shapes;
  std::map<ChartCell, const QueryResult::Row*> previous;
  bool each_ascends = chosen.series.has_value();
  for (const QueryResult::Row* const row : rows) {
    if ((*row)[x]) shapes.insert(shape(row));
    if (!chosen.series) continue;
    const QueryResult::Row* const before = std::exchange(previous[(*row)[*chosen.series]], row);
    if (before != nullptr && key(row) < key(before)) each_ascends = false;
  }
  const bool dates = shapes.size() == 1 && shapes.begin()->starts_with("0000");
  // Small numbers may be months or hours that wrap round, in an order that the query chose.
  const bool runs_in_time = dates && (kind == ChartKind::line || kind == ChartKind::area);
  if (runs_in_time || (each_ascends && (numbers || dates))) std::ranges::stable_sort(rows, {}, key);
  return rows;
}

void fill_from_rows(Chart& chart, const ChartColumns& chosen) {
  const QueryResult& result = *chosen.result;
  const auto rows = rows_in_drawing_order(chart.kind, chosen);
  const bool shares_labels = chosen.series && chart.kind != ChartKind::scatter;
  Places labels;
  Places groups;
  std::set<std::pair<std::size_t, std::size_t>> filled;
  for (const QueryResult::Row* const row : rows) {
    const std::size_t first_place = labels.of((*row)[*chosen.x]);
    const std::size_t place = shares_labels ? first_place : chart.labels.size();
    if (place == chart.labels.size()) chart.labels.push_back(labels.labels[first_place]);
    const std::size_t group = groups.of(chosen.series ? (*row)[*chosen.series] : std::nullopt);
    // Adding them up would be wrong for averages and rates.
    if (!filled.emplace(place, group).second) {
      fail(ErrorKind::invalid_argument, R"(several rows have "{}" and "{}". Group the query by {} and {}.)",
           chart.labels[place], groups.labels[group], chart.x, result.columns[*chosen.series]);
    }
    for (std::size_t i = 0, at = group * chosen.values.size(); i < chosen.values.size() && at < max_series; ++i, ++at) {
      if (at == chart.series.size()) {
        const std::string& column = result.columns[chosen.values[i]];
        std::string name = chosen.series ? groups.labels[group] : column;
        if (chosen.series && chosen.values.size() > 1) name.append(": ").append(column);
        chart.series.push_back({.name = std::move(name), .as_line = i + chosen.lines >= chosen.values.size()});
      }
      chart.series[at].values.resize(std::max(chart.series[at].values.size(), place + 1));
      chart.series[at].values[place] = (*row)[chosen.values[i]];
    }
  }
  for (ChartSeries& series : chart.series) series.values.resize(chart.labels.size());
  if (const std::size_t all = groups.labels.size() * chosen.values.size(); all > max_series) {
    chart.notes.push_back(fmt::format("Only the first {} of {} series are drawn.", max_series, all));
  }
  if (chart.kind != ChartKind::scatter && labels.labels.size() < chart.labels.size()) {
    chart.notes.emplace_back("Some labels come more than once. Each row is drawn on its own.");
  }
}

void require_sizes(const Chart& chart) {
  if (chart.series.size() > 1) {
    fail(ErrorKind::invalid_argument, "a {} shows one series. Name one column for y, or use a column chart.",
         name_of(chart.kind));
  }
  double largest = 0;
  for (const ChartCell& value : chart.series.front().values) {
    const double size = value ? *cell_number(*value) : 0;
    if (size < 0)
      fail(ErrorKind::invalid_argument, "a {} cannot show {}. Use a column chart.", name_of(chart.kind), *value);
    largest = std::max(largest, size);
  }
  if (largest == 0) fail(ErrorKind::invalid_argument, "all of its values are zero.");
}

// Exact up to 15 digits, and beyond them written so that it does not look exact.
std::string sum_of(std::span<const ChartCell> values) {
  long double sum = 0;
  std::size_t decimals = 0;
  bool plain = true;
  for (const ChartCell& value : values) {
    if (!value) continue;
    sum += *cell_number(*value);
    plain = plain && value->find_first_of("eE") == std::string::npos;
    if (value->contains('.')) decimals = std::max(decimals, value->size() - value->find('.') - 1);
  }
  plain = plain && sum * std::pow(10.0L, decimals) < 1e15L;
  return plain ? fmt::format("{:.{}f}", sum, decimals) : fmt::format("{:.6e}", sum);
}

// Leaving slices out would inflate the others, so the smallest become one.
void gather_small_slices(Chart& chart, std::size_t kept) {
  std::vector<ChartCell>& values = chart.series.front().values;
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return -*cell_number(values[i].value_or("0")); });
  std::vector<std::string> labels;
  std::vector<ChartCell> sorted;
  for (const std::size_t i : order) {
    labels.push_back(std::move(chart.labels[i]));
    sorted.push_back(std::move(values[i]));
  }
  chart.notes.push_back(fmt::format("The {} smallest are added up in one slice.", order.size() - kept));
  labels[kept] = fmt::format("({} others)", order.size() - kept);
  sorted[kept] = sum_of(std::span(sorted).subspan(kept));
  chart.labels = std::move(labels);
  values = std::move(sorted);
}

void limit_labels(Chart& chart) {
  const std::size_t most = max_labels(chart.kind);
  if (chart.labels.size() <= most) return;
  if (shows_shares(chart.kind)) {
    gather_small_slices(chart, most - 1);
  } else {
    chart.notes.push_back(fmt::format("Only the first {} of {} are drawn.", most, chart.labels.size()));
  }
  chart.labels.resize(most);
  for (ChartSeries& series : chart.series) series.values.resize(most);
}

void add_notes(Chart& chart, const ChartColumns& chosen) {
  const auto with_null = std::ranges::count_if(chosen.result->rows, [&](const QueryResult::Row& row) {
    return (chart.kind == ChartKind::scatter && !row[*chosen.x]) ||
           std::ranges::any_of(chosen.values, [&](std::size_t column) { return !row[column]; });
  });
  if (with_null > 0 && chart.kind != ChartKind::figure) {
    chart.notes.push_back(fmt::format("NULL is not drawn ({} {}).", with_null, with_null == 1 ? "row" : "rows"));
  }
  if (chart.kind == ChartKind::area && chart.series.size() > 1) {
    chart.notes.emplace_back("The areas overlap: each is measured from zero.");
  }
  if (chosen.result->truncated) {
    chart.notes.push_back(fmt::format("The result was truncated: this is drawn from its first {} rows only.",
                                      chosen.result->rows.size()));
  }
}

Chart make_chart(const ChartRequest& request, std::span<const QueryResult> results) {
  const ChartColumns chosen = choose_columns(request, results);
  Chart chart{.kind = request.kind, .title = request.title};
  if (chosen.values.size() == 1) chart.y = chosen.result->columns[chosen.values.front()];
  if (chosen.x) {
    chart.x = chosen.result->columns[*chosen.x];
    fill_from_rows(chart, chosen);
  } else {
    fill_from_one_row(chart, chosen);
  }
  const auto has_value = [](const ChartSeries& series) {
    return std::ranges::any_of(series.values, &ChartCell::has_value);
  };
  if (chart.kind != ChartKind::figure && std::ranges::none_of(chart.series, has_value)) {
    fail(ErrorKind::invalid_argument, "all of its values are NULL.");
  }
  if (shows_shares(chart.kind) && chosen.x && mentions_name(chosen.result->sql, "rollup")) {
    fail(ErrorKind::invalid_argument, "the totals that ROLLUP adds would be slices too. Query without it.");
  }
  if (shows_sizes(chart.kind)) require_sizes(chart);
  limit_labels(chart);
  add_notes(chart, chosen);
  return chart;
}

}  // namespace

ChartedText take_charts(std::string_view text, std::span<const QueryResult> results) {
  auto [blocks, rest] = split_chart_blocks(text);
  ChartedText charted{.text = std::move(rest)};
  if (blocks.size() > max_charts) {
    charted.problems.push_back(fmt::format("Only the first {} of {} charts are drawn.", max_charts, blocks.size()));
    blocks.resize(max_charts);
  }
  for (const std::string& block : blocks) {
    try {
      charted.charts.push_back(make_chart(read_chart_request(block), results));
    } catch (const Error& error) {
      charted.problems.push_back(fmt::format("A chart was not drawn: {}", error.what()));
    }
  }
  return charted;
}

std::string chart_json(const Chart& chart) {
  Json all_series = Json::array();
  for (const ChartSeries& series : chart.series) {
    Json values = Json::array();
    for (const ChartCell& value : series.values) values.push_back(value ? Json(*value) : Json());
    all_series.push_back({{"name", series.name}, {"values", std::move(values)}, {"line", series.as_line}});
  }
  return json_line({{"type", name_of(chart.kind)},
                    {"title", chart.title},
                    {"x", chart.x},
                    {"y", chart.y},
                    {"labels", chart.labels},
                    {"series", std::move(all_series)},
                    {"notes", chart.notes}});
}

}  // namespace sqlscout::host
