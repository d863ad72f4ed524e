#include "host/attachments/delimited.hpp"

#include <csv.h>

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "support/text.hpp"

namespace sqlscout::host {
namespace {

using RowListener = std::function<void(std::span<const std::string_view>)>;

// False if the quotes are broken. A text that is not `whole` may end anywhere.
bool parse_rows(std::string_view text, char separator, bool whole, const RowListener& listener) {
  struct Reading {
    const RowListener& listener;
    std::string joined;
    std::vector<std::size_t> sizes;
  } reading{listener};
  const auto on_cell = [](void* start, std::size_t size, void* address) {
    auto& row = *static_cast<Reading*>(address);
    row.joined.append(static_cast<const char*>(start), size);
    row.sizes.push_back(size);
  };
  const auto on_row = [](int /*ending*/, void* address) {
    auto& row = *static_cast<Reading*>(address);
    std::vector<std::string_view> cells;
    std::string_view rest = row.joined;
    for (const std::size_t size : row.sizes) {
      cells.push_back(rest.substr(0, size));
      rest.remove_prefix(size);
    }
    row.listener(cells);
    row.joined.clear();
    row.sizes.clear();
  };
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> owner(&parser, csv_free);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  csv_set_blk_size(&parser, std::size_t{1} << 20U);  // Its buffer grows by this step, 128 bytes unless set.
  return csv_parse(&parser, text.data(), text.size(), on_cell, on_row, &reading) == text.size() &&
         (!whole || csv_fini(&parser, on_cell, on_row, &reading) == 0);
}

// The one that gives most rows the same number of cells, which a title above the header does not upset. The comma
// loses a tie, as it is also a decimal sign.
char likely_separator(std::string_view text) {
  const std::string_view sample = text.substr(0, 256 * 1024);
  char best = ',';
  std::size_t best_agreeing = 0;
  for (const char separator : {'\t', ';', '|', ','}) {
    std::map<std::size_t, std::size_t> rows_by_width;
    std::size_t rows = 0;
    std::size_t agreeing = 0;
    const bool readable = parse_rows(sample, separator, sample.size() == text.size(), [&](auto cells) {
      ++rows;
      if (cells.size() > 1) agreeing = std::max(agreeing, ++rows_by_width[cells.size()]);
    });
    // In a list of one column, a few cells may hold a semicolon.
    const bool is_usual = agreeing * 3 >= rows && agreeing >= std::min<std::size_t>(rows, 2);
    if (readable && is_usual && agreeing > best_agreeing) {
      best = separator;
      best_agreeing = agreeing;
    }
  }
  return best;
}

}  // namespace

std::optional<Excerpt> read_delimited(std::string_view text, std::size_t max_bytes) {
  // Excel's way to name the separator.
  const bool is_named = text.size() > 5 && equal_ignoring_case(text.substr(0, 4), "sep=") && text[5] == '\n';
  const char separator = is_named ? text[4] : likely_separator(text);
  Excerpt excerpt(max_bytes, "rows");
  const bool readable =
      parse_rows(text.substr(is_named ? 6 : 0), separator, true, [&](auto cells) { excerpt.add_row(cells); });
  return readable ? std::optional(std::move(excerpt)) : std::nullopt;
}

}  // namespace sqlscout::host
