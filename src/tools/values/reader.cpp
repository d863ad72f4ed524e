#include "tools/values/reader.hpp"

#include <algorithm>
#include <unordered_map>

#include "sql/policy/phrases.hpp"
#include "sql/quote.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "tools/values/discretion.hpp"

namespace sqlscout::tools::values {
namespace {

constexpr std::size_t most_values = 5000;
constexpr std::size_t most_index_steps = 100;
constexpr auto longest_query = std::chrono::seconds(2);
// For what LIMIT does not bound: a row filter, or an index that cannot give the order.
constexpr std::uint64_t most_rows_examined = 1'000'000;

class Rows : public db::RowSink {
 public:
  explicit Rows(const std::function<void(std::span<const db::Cell>)>& visit) : visit_(visit) {}
  void columns(std::span<const db::ResultColumn> /*columns*/) override {}
  bool row(std::span<const db::Cell> cells) override {
    visit_(cells);
    return true;
  }

 private:
  const std::function<void(std::span<const db::Cell>)>& visit_;
};

// Counts one column's values.
class Tally {
 public:
  void add(db::Cell cell) {
    if (!cell) return;
    key_ = *cell;
    if (const auto known = counts_.find(key_); known != counts_.end()) {
      ++known->second;
    } else if (counts_.size() < most_values) {
      counts_.emplace(key_, 1);
    } else {
      overflowed_ = true;
    }
  }

  // Without values if the column turns out to hold what must not be shown.
  [[nodiscard]] ColumnValues result(const std::string& name, bool saw_every_row) const {
    std::vector<std::pair<std::ptrdiff_t, std::string_view>> kept;
    for (const auto& [value, count] : counts_) {
      if (!must_withhold(value)) kept.emplace_back(-count, value);
    }
    std::ranges::sort(kept);
    ColumnValues column{.name = name, .complete = saw_every_row && !overflowed_ && kept.size() == counts_.size()};
    for (const auto& [rank, value] : kept) column.values.emplace_back(value);
    // Where many values are recognised as private, the others are likely to be so too.
    if (kept.size() * 5 < counts_.size() * 4 || look_like_people(column.values)) column.values.clear();
    return column;
  }

 private:
  std::unordered_map<std::string, std::ptrdiff_t> counts_;
  std::string key_;
  bool overflowed_ = false;
};

// One character more than is kept, so that a longer value is recognised.
std::string start_of(std::string_view column) {
  return fmt::format("LEFT({}, {})", sql::quote_name(column), longest_value + 1);
}

bool has_ordered_index(const sql::Table& table, std::string_view column) {
  return std::ranges::any_of(table.indexes, [&](const sql::Index& index) {
    return (index.is_unique() || index.kind == sql::Index::Kind::plain) && !index.columns.empty() &&
           index.columns.front() == column;
  });
}

std::vector<std::string> names_in(const sql::Table& table) {
  std::vector<std::string> names{table.id.name, sql::subject_of(table.comment)};
  for (const sql::Column& column : table.columns) {
    names.push_back(column.name);
    if (!column.comment.empty()) names.push_back(sql::subject_of(column.comment));
  }
  return names;
}

}  // namespace

bool attempt(const std::function<void()>& read) {
  try {
    read();
    return true;
  } catch (const Error& error) {
    log::debug(fmt::format("Some values were not read: {}.", name_of(error.kind())));
    return false;
  }
}

void Reader::run(const std::string& text, const Visit& visit, const sql::Catalog* catalog) {
  const Deadline deadline{std::min(deadline_.at, Deadline::Clock::now() + longest_query), deadline_.stop};
  const sql::Statement statement(text, policy_.default_database());
  sql::Catalog current;
  if (catalog == nullptr) {
    current = source_.schema().tables(sql::tables_needed(statement, policy_), db::Freshness::usual, deadline);
    catalog = &current;
  }
  const std::uint64_t budget = std::min<std::uint64_t>(most_rows_examined, source_.settings().limits.max_scan_rows);
  Rows rows(visit);
  source_.execute(sql::approve(statement, *catalog, policy_, {.max_scan_rows = budget}), rows, deadline);
}

std::vector<bool> Reader::have_rows(std::span<const sql::Table* const> tables, const sql::Catalog& catalog) {
  std::vector<std::string> probes;
  for (const sql::Table* table : tables) {
    probes.push_back(fmt::format("(SELECT {} FROM {} LIMIT 1)", probes.size(), sql::quote_name(table->id)));
  }
  std::vector<bool> found(tables.size());
  const auto note = [&](std::span<const db::Cell> cells) {
    found.at(parse_number<std::size_t>(cells[0].value()).value()) = true;
  };
  run(join(probes, " UNION ALL "), note, &catalog);
  return found;
}

TableValues Reader::sample(const sql::TableName& id, std::size_t most_rows) {
  TableValues result{.id = id};
  const sql::Catalog catalog = source_.schema().tables({&id, 1}, db::Freshness::usual, deadline_);
  const sql::Table* table = catalog.find(id);
  if (table == nullptr || table->is_view) return result;
  result.names = names_in(*table);
  const std::vector<const sql::Column*> columns = columns_to_profile(*table, policy_);
  if (columns.empty()) return result;

  const auto select = [&](std::span<const std::string> items, std::size_t rows) {
    return fmt::format("SELECT {} FROM {} LIMIT {}", join(items, ","), sql::quote_name(id), rows);
  };
  std::vector<std::string> items;
  std::ranges::transform(columns, std::back_inserter(items), start_of, &sql::Column::name);
  std::vector<Tally> tallies(columns.size());
  std::size_t rows = 0;
  run(select(items, most_rows + 1), [&](std::span<const db::Cell> cells) {
    ++rows;
    for (std::size_t i = 0; i < cells.size(); ++i) tallies[i].add(cells[i]);
  });
  result.provisional = rows > most_rows;

  items.clear();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    ColumnValues column = tallies[i].result(columns[i]->name, !result.provisional);
    if (column.values.empty()) continue;
    // A row filter may set all of its rows aside before any index is used.
    column.can_look_up = (result.provisional || column.values.size() * 5 >= most_values * 4) && !column.complete &&
                         has_ordered_index(*table, column.name) && policy_.row_filters(id).empty();
    items.push_back(fmt::format("COLLATION({})", sql::quote_name(column.name)));
    result.columns.push_back(std::move(column));
  }
  if (items.empty()) return result;
  run(select(items, 1), [&](std::span<const db::Cell> cells) {
    for (std::size_t i = 0; i < cells.size(); ++i) result.columns[i].collation = cells[i].value_or("");
  });
  return result;
}

void Reader::walk_indexes(TableValues& table) {
  for (ColumnValues& column : table.columns) {
    if (column.can_look_up && column.values.size() < most_index_steps) walk_index(table.id, column);
  }
}

void Reader::walk_index(const sql::TableName& id, ColumnValues& column) {
  const std::string name = sql::quote_name(column.name);
  std::string condition = "IS NOT NULL";
  std::vector<std::string> values = column.values;
  bool ended = false;
  for (std::size_t step = 0; step <= most_index_steps && !ended; ++step) {
    std::optional<std::string> next;
    run(fmt::format("SELECT {} FROM {} WHERE {} {} ORDER BY {} LIMIT 1", start_of(column.name), sql::quote_name(id),
                    name, condition, name),
        [&](std::span<const db::Cell> cells) { next = cells[0]; });
    ended = !next;
    if (ended) break;
    if (must_withhold(*next)) return;
    condition = "> " + sql::quote_string(*next);
    if (std::ranges::count(values, *next) == 0) values.push_back(std::move(*next));
  }
  if (look_like_people(values)) return;
  column.values = std::move(values);
  column.complete = ended;
  column.can_look_up = !ended;
}

ColumnValues Reader::look_up(const sql::TableName& id, const std::string& column,
                             std::span<const std::string> patterns) {
  std::vector<std::string> selects;
  for (const std::string& pattern : patterns) {
    selects.push_back(fmt::format("(SELECT {} FROM {} WHERE {} LIKE {} LIMIT 10)", start_of(column),
                                  sql::quote_name(id), sql::quote_name(column), sql::quote_string(pattern)));
  }
  Tally tally;
  run(join(selects, " UNION ALL "), [&](std::span<const db::Cell> cells) { tally.add(cells[0]); });
  return tally.result(column, false);
}

}  // namespace sqlscout::tools::values
