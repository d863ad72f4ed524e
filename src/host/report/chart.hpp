// A chart, made of a query's rows. The model only names columns, so no number in a chart is its own.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/query_result.hpp"

namespace sqlscout::host {

enum class ChartKind : std::uint8_t { column, bar, line, area, pie, ring, rose, funnel, scatter, figure, combination };

std::string_view name_of(ChartKind kind);

struct ChartSeries {
  std::string name;
  std::vector<std::optional<std::string>> values;  // One for each label, as the database wrote it. Unset: a gap.
  bool as_line = false;                            // In a combination: a line, on an axis of its own.
};

struct Chart {
  ChartKind kind = ChartKind::column;
  std::string title;
  std::string x;                    // The column that the labels come from.
  std::string y;                    // The column that the values come from, if there is only one.
  std::vector<std::string> labels;  // In a scatter chart, numbers.
  std::vector<ChartSeries> series;
  std::vector<std::string> notes;  // What the picture leaves out, to be shown with it.
};

struct ChartedText {
  std::string text;  // Without the requests.
  std::vector<Chart> charts;
  std::vector<std::string> problems;  // Why each other request was not drawn, for the model or the user. Untrusted.
};

// Takes the ```chart blocks (see prompts/host/charts.md) out of a model's text. Each is bound to the last of `results`
// that has its columns.
ChartedText take_charts(std::string_view text, std::span<const QueryResult> results);

// One JSON object: {"type", "title", "x", "y", "labels", "series": [{"name", "values", "line"}], "notes"}.
std::string chart_json(const Chart& chart);

}  // namespace sqlscout::host
