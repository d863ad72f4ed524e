#include "schema_index/visible.hpp"

#include <algorithm>

#include "sql/policy/exposure.hpp"
#include "sql/quote.hpp"
#include "support/text.hpp"

namespace sqlscout::schema_index {
namespace {

bool shows_columns(const sql::Policy& policy, const sql::TableName& table, std::span<const std::string> columns) {
  return policy.shows(table) &&
         std::ranges::all_of(columns, [&](const std::string& name) { return policy.shows(table, name); });
}

void remove_columns(sql::Table& table, std::span<const std::string> hidden) {
  const auto is_hidden = [&](const std::string& name) { return std::ranges::count(hidden, name) > 0; };
  // The server prints expressions with every column in backticks.
  const auto mentions_hidden = [&](std::string_view expression) {
    const std::string lower = to_lower(expression);
    return std::ranges::any_of(hidden,
                               [&](const auto& name) { return lower.contains(to_lower(sql::quote_name(name))); });
  };
  std::erase_if(table.columns, [&](const sql::Column& column) { return is_hidden(column.name); });
  for (sql::Column& column : table.columns) {
    if (mentions_hidden(column.generated_from)) column.generated_from.clear();
    if (mentions_hidden(column.default_value.value_or(""))) column.default_value.reset();
  }
  // What an index on an expression reads is unknown, so it may be hidden.
  std::erase_if(table.indexes, [&](const sql::Index& index) {
    return std::ranges::any_of(index.columns, [&](const std::string& name) { return name.empty() || is_hidden(name); });
  });
}

// By position; unset for a column that is out of scope.
std::vector<std::optional<sql::Protection>> own_protections(const sql::Table& table, const sql::Policy& policy) {
  std::vector<std::optional<sql::Protection>> levels(table.columns.size());
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (policy.shows(table.id, table.columns[i].name)) levels[i] = policy.protection(table, table.columns[i]);
  }
  return levels;
}

void mark_protected(sql::Column& column, sql::Protection level) {
  column.shown_as = level;
  column.default_value.reset();
  column.generated_from.clear();  // It may hold a key.
}

}  // namespace

std::shared_ptr<const sql::Table> visible(const std::shared_ptr<const sql::Table>& table, const sql::Catalog& catalog,
                                          const sql::Policy& policy) {
  if (!policy.shows(table->id)) return nullptr;
  const sql::ViewExposure exposure = table->is_view && table->problem.empty() && !table->columns.empty()
                                         ? sql::exposure_of(*table, catalog, policy)
                                         : sql::ViewExposure{own_protections(*table, policy)};
  const auto names_hidden = [&](const sql::ForeignKey& key) {
    return !shows_columns(policy, key.from, key.from_columns) || !shows_columns(policy, key.to, key.to_columns);
  };
  const bool is_filtered = !policy.row_filters(table->id).empty();
  const bool is_open = std::ranges::all_of(exposure.columns, [](auto level) { return level == sql::Protection::none; });
  // Sharing the untouched tables keeps an index from doubling the catalog's memory.
  if (is_open && !is_filtered && exposure.refusal.empty() && table->view_definition.empty() &&
      std::ranges::none_of(table->foreign_keys, names_hidden)) {
    return table;
  }
  auto copy = std::make_shared<sql::Table>(*table);
  copy->view_definition.clear();  // It may name anything.
  copy->refusal = exposure.refusal;
  if (is_filtered) copy->rows.reset();  // The estimate counts the hidden rows too.
  std::vector<std::string> hidden;
  for (std::size_t i = 0; i < copy->columns.size(); ++i) {
    const std::optional<sql::Protection> level = exposure.columns[i];
    if (!level) hidden.push_back(copy->columns[i].name);
    if (level > sql::Protection::none) mark_protected(copy->columns[i], *level);
  }
  if (!hidden.empty()) remove_columns(*copy, hidden);
  std::erase_if(copy->foreign_keys, names_hidden);
  return copy;
}

}  // namespace sqlscout::schema_index
