// Which columns of which result a chart request means.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "host/report/chart_request.hpp"

namespace sqlscout::host {

struct ChartColumns {
  const QueryResult* result = nullptr;
  std::optional<std::size_t> x;  // Unset when there is one row, whose columns are the categories.
  std::optional<std::size_t> series;
  std::vector<std::size_t> values;
  std::size_t lines = 0;  // How many of the last `values` are a combination's lines.
};

// Fills in what the request leaves out. Fails, with a reason for the model, when no result can serve it.
ChartColumns choose_columns(const ChartRequest& request, std::span<const QueryResult> results);

std::optional<double> cell_number(std::string_view cell);
// Whether a column holds a number, and otherwise only NULLs.
bool holds_numbers(const QueryResult& result, std::size_t column);

}  // namespace sqlscout::host
