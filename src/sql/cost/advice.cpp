#include "sql/cost/advice.hpp"

#include <algorithm>

#include "sql/quote.hpp"
#include "support/text.hpp"

namespace sqlscout::sql {

std::string advice_on_reading(const JoinGraph& graph, Relation& relation, const Policy& policy) {
  const Block& block = *graph.block;
  const Table& table = *relation.table;
  const std::string name = display_name(table.id, policy.default_database());
  const std::vector<std::size_t> groups = connected_groups(graph);
  const Fixed constants(graph);
  for (const Relation* other : block.relations) {
    if (groups[other->position] == groups[relation.position] || other->table == nullptr || constants.has(*other))
      continue;
    return fmt::format("A join condition is missing between {} and {}: add it.", display_name(other->name),
                       display_name(relation.name));
  }

  const auto add_once = [](std::vector<std::string>& names, ColumnOf column) {
    if (std::string shown = display_name(column.name()); std::ranges::count(names, shown) == 0)
      names.push_back(std::move(shown));
  };
  std::vector<std::string> indexed;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    if (leads_index({&relation, i}) && policy.shows(table.id, column.name) &&
        policy.protection(table, column) == Protection::none) {
      add_once(indexed, {&relation, i});
    }
  }
  std::vector<std::string> unindexed;
  const auto note_unindexed = [&](const Expr& expr) {
    const ColumnOf column = own_column(block, expr);
    if (column.relation == &relation && !leads_index(column)) add_once(unindexed, column);
    return true;
  };
  for (const Condition& condition : graph.conditions) walk(condition.test, note_unindexed);
  for (const Expr* key : block.order_by()) walk(key, note_unindexed);

  std::string advice = fmt::format("Most of them are in {}.", name);
  if (!indexed.empty()) {
    advice +=
        fmt::format(" Narrow it by a value or a range of an indexed column, with no function around the column: {}.",
                    join(indexed, ", "));
  }
  if (!unindexed.empty())
    advice += fmt::format(" An index on ({}) would help, and an administrator can add it.", join(unindexed, ", "));
  if (graph.conditions.empty() && graph.aggregates) advice += " list_tables gives its approximate size.";
  return advice;
}

}  // namespace sqlscout::sql
