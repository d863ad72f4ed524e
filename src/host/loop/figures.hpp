// Holds the numbers and dates of an answer against the rows.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/query_result.hpp"

namespace sqlscout::host {

// Follows each figure that cannot be traced.
inline constexpr std::string_view untraced_mark = " [?]";

struct Evidence {
  std::span<const QueryResult> results;
  std::string tool_output;  // What other servers returned, which counts as rows do.
  std::string given;        // The question, the date and the time zone.
  std::string files;
  std::string earlier;  // Earlier answers. They count only beside a figure from the rows, as in a comparison.
};

struct CheckedText {
  std::string text;  // With the marks.
  std::vector<std::string> untraced;
  std::vector<std::string> from_files;  // In a file, but not in the rows.
};

// A figure is traced if, rounded as it is written, it is a cell, the number of rows, a column's total, a share of that
// total, or the difference or ratio of two among a few cells. Signs are ignored, since words often carry them.
CheckedText check_figures(std::string_view text, const Evidence& evidence);

}  // namespace sqlscout::host
