#include "schema_index/notes/condition.hpp"

#include <algorithm>
#include <vector>

#include "sql/guard.hpp"
#include "support/text.hpp"

namespace sqlscout::schema_index {
namespace {

// Backticks stay only around what may be one name.
std::string with_spans_opened(std::string_view text) {
  std::string opened;
  while (true) {
    const std::size_t open = text.find('`');
    const std::size_t close = open == std::string_view::npos ? open : text.find('`', open + 1);
    if (close == std::string_view::npos) return opened.append(text);
    const std::string_view span = text.substr(open, close + 1 - open);
    const bool is_name = span.find_first_of(" =<>(") == std::string_view::npos;
    opened.append(text.substr(0, open)).append(is_name ? span : span.substr(1, span.size() - 2));
    text.remove_prefix(close + 1);
  }
}

bool parses_as_condition(const std::string& condition) {
  try {
    const sql::Statement statement(fmt::format("SELECT ({})", condition), "any");
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

std::string condition_in(std::string_view written) {
  for (const std::string_view stop : {".", "。", ";"}) {
    if (written.ends_with(stop)) written.remove_suffix(stop.size());
  }
  std::vector<std::string> readings{with_spans_opened(written)};
  if (written.starts_with('`') && std::ranges::count(written, '`') > 1) {
    readings.emplace_back(trim(written.substr(1, written.rfind('`') - 1)));
    // A first span that is only a name would test something else than was meant.
    const std::string_view first = written.substr(0, written.find('`', 1) + 1);
    if (std::string opened = with_spans_opened(first); opened != first) readings.push_back(std::move(opened));
  }
  const auto parsed = std::ranges::find_if(readings, parses_as_condition);
  return parsed == readings.end() ? readings.front() : *parsed;
}

}  // namespace sqlscout::schema_index
