// Whether a query's rows are the gold query's. docs/eval.md gives the rules.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sqlscout::host {

using ValueColumn = std::vector<std::optional<std::string>>;
using ValueColumns = std::vector<ValueColumn>;

enum class Match : std::uint8_t { none, with_extra_columns, exact };

// Neither rows nor columns need be in the same order, but a repeated row must be repeated as often.
Match match_rows(const ValueColumns& gold, const ValueColumns& given);

// One spelling for values that differ only by their SQL type: 2.50 and 2.5, or a date and its midnight.
std::string comparable_number(std::string_view number);
std::string comparable_time(std::string_view time);

}  // namespace sqlscout::host
