#include "host/loop/figures.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "host/loop/numerals.hpp"
#include "host/sql_blocks.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

long double year_of(const std::string& date) { return parse_number<int>(date.substr(0, 4)).value_or(0); }

class KnownFigures {
 public:
  KnownFigures() = default;
  explicit KnownFigures(std::string_view text) { add_text(text); }

  void add(long double value) { values_.insert(std::abs(value)); }
  void add_ratio(long double ratio) {
    if (std::isfinite(ratio)) percentages_.insert(std::abs(ratio) * 100);
  }

  void add_text(std::string_view text) {
    for (const Numeral& numeral : find_numerals(text)) {
      if (text.substr(numeral.end).starts_with(untraced_mark)) continue;
      if (!numeral.date.empty()) {
        dates_.insert(numeral.date);
        add(year_of(numeral.date));
        continue;
      }
      add(numeral.readings.front().value);
    }
  }

  // For CSV, JSON and SQL, where a comma may also part two numbers.
  void add_data(std::string text) {
    add_text(text);
    std::ranges::replace(text, ',', ';');
    add_text(text);
  }

  [[nodiscard]] bool has_year(long double year) const { return values_.contains(year); }

  [[nodiscard]] bool holds(const Numeral& numeral) const {
    if (!numeral.date.empty()) return dates_.contains(numeral.date);
    return std::ranges::any_of(numeral.readings, [&](const Numeral::Reading& reading) {
      return rounds_to(values_, reading) || (numeral.is_percentage && rounds_to(percentages_, reading));
    });
  }

 private:
  static bool rounds_to(const std::set<long double>& values, const Numeral::Reading& reading) {
    const long double slack = reading.step * 0.500001L;
    const auto nearest = values.lower_bound(reading.value - slack);
    return nearest != values.end() && *nearest <= reading.value + slack;
  }

  std::set<long double> values_;
  std::set<long double> percentages_;
  std::set<std::string> dates_;
};

// Returns the numbers among its cells.
std::vector<long double> add_column(KnownFigures& known, const QueryResult& result, std::size_t column) {
  std::vector<long double> numbers;
  long double total = 0;
  for (const QueryResult::Row& row : result.rows) {
    if (!row[column]) continue;
    const auto number = parse_number<long double>(*row[column]);
    if (number && std::isfinite(*number)) {
      total += numbers.emplace_back(*number);
    } else {
      known.add_text(*row[column]);
    }
  }
  // The total of some of the rows is not the total.
  const bool has_total = !result.truncated && numbers.size() > 1;
  if (has_total) known.add(total);
  for (const long double number : numbers) {
    known.add(number);
    known.add_ratio(number);
    if (has_total) known.add_ratio(number / total);
  }
  return numbers;
}

// Among more, some pair would explain almost any figure.
constexpr std::size_t most_paired = 4;

void add_pairs(KnownFigures& known, std::span<const long double> numbers) {
  if (numbers.size() > most_paired) return;
  for (const long double left : numbers) {
    for (const long double right : numbers) {
      if (left == right) continue;
      known.add(left - right);
      known.add_ratio(left / right);
      known.add_ratio((left - right) / right);
    }
  }
}

struct Sources {
  KnownFigures rows;
  KnownFigures queries;
  bool rows_have_amounts = false;
  bool computes_dates = false;
};

Sources sources_in(const Evidence& evidence) {
  Sources sources;
  sources.rows.add_data(evidence.tool_output);
  std::vector<long double> all;
  for (const QueryResult& result : evidence.results) {
    const std::size_t before = all.size();
    for (std::size_t column = 0; column < result.columns.size(); ++column) {
      std::ranges::copy(add_column(sources.rows, result, column), std::back_inserter(all));
    }
    // A lone row of numbers is a count or a sum, not one of something.
    const bool is_aggregate = result.rows.size() == 1 && all.size() - before == result.columns.size();
    if (!is_aggregate) (result.truncated ? sources.queries : sources.rows).add(result.rows.size());
    sources.queries.add_data(result.sql);
    sources.computes_dates = sources.computes_dates || mentions_name(result.sql, "interval");
  }
  add_pairs(sources.rows, all);
  sources.rows_have_amounts = std::ranges::any_of(all, [](long double number) { return number != 0; });
  return sources;
}

// Whether it only states the period that was asked for, which the query may spell otherwise.
bool names_period(const Numeral& numeral, const Sources& sources, const KnownFigures& given) {
  const long double year = numeral.date.empty() ? numeral.readings.front().value : year_of(numeral.date);
  if (year < 1900 || year > 2100 || (numeral.date.empty() && numeral.end - numeral.begin != 4)) return false;
  const bool is_known = sources.queries.has_year(year) || given.has_year(year) || given.has_year(year + 1);
  if (numeral.date.empty() || !is_known) return is_known;
  const std::string day = numeral.date.substr(8);
  return sources.computes_dates || sources.queries.holds(numeral) || day == "01" || day >= "28";
}

void add_once(std::vector<std::string>& figures, std::string_view figure) {
  if (std::ranges::find(figures, figure) == figures.end()) figures.emplace_back(figure);
}

}  // namespace

CheckedText check_figures(std::string_view text, const Evidence& evidence) {
  const Sources sources = sources_in(evidence);
  const KnownFigures given(evidence.given);
  KnownFigures files;
  files.add_data(evidence.files);
  const KnownFigures earlier(evidence.earlier);
  const std::vector<Numeral> numerals = find_numerals(text);
  // Otherwise the 5 of a LIMIT, or last month's figure, would pass for this answer's.
  const bool quotes_rows = std::ranges::any_of(numerals, [&](const Numeral& one) { return sources.rows.holds(one); });

  CheckedText checked;
  std::size_t copied = 0;
  for (const Numeral& numeral : numerals) {
    if (sources.rows.holds(numeral) || given.holds(numeral) || names_period(numeral, sources, given)) continue;
    if ((quotes_rows || !sources.rows_have_amounts) && sources.queries.holds(numeral)) continue;
    if (quotes_rows && earlier.holds(numeral)) continue;
    const std::string_view figure = text.substr(numeral.begin, numeral.end - numeral.begin);
    if (files.holds(numeral)) {
      add_once(checked.from_files, figure);
      continue;
    }
    add_once(checked.untraced, figure);
    checked.text += text.substr(copied, numeral.end - copied);
    if (!text.substr(numeral.end).starts_with(untraced_mark)) checked.text += untraced_mark;
    copied = numeral.end;
  }
  checked.text += text.substr(copied);
  return checked;
}

}  // namespace sqlscout::host
