// What a model's ```chart block asks for, before any rows are looked at.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/report/chart.hpp"

namespace sqlscout::host {

struct ChartRequest {
  ChartKind kind = ChartKind::column;
  std::string title;
  std::string x;
  std::string series;
  std::vector<std::string> y;
  std::vector<std::string> lines;
};

struct ChartBlocks {
  std::vector<std::string> blocks;
  std::string rest;
};

ChartBlocks split_chart_blocks(std::string_view text);

// Reads "key: value" lines, or a JSON object with the same keys. Other keys, such as a model's own data, are ignored.
ChartRequest read_chart_request(std::string_view block);

}  // namespace sqlscout::host
