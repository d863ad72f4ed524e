// Without ONLY_FULL_GROUP_BY, a column that is neither grouped nor aggregated comes from any one row of its group.
#include <algorithm>

#include "sql/lints/lints.hpp"

namespace sqlscout::sql {

void check_ungrouped_columns(const JoinGraph& graph, LintContext& context) {
  if (!graph.aggregates || context.policy.dialect().only_full_group_by) return;
  const Block& block = *graph.block;
  Fixed fixed(graph);
  fixed.add_grouping();
  // Where a table declares no key, whatever picks its rows may be one.
  for (std::size_t pass = 0; pass < 2; ++pass) {
    for (Relation* relation : block.relations) {
      if (!graph.keys[relation->position].empty()) continue;
      for (std::size_t i = 0; i < relation->fields.size(); ++i) {
        if (fixed.has(ColumnOf{relation, i})) fixed.add(*relation);
      }
    }
  }
  ColumnOf loose;
  const auto check = [&](ColumnOf column) {
    if (!loose && column && column.relation->block == &block && !fixed.has(column)) loose = column;
  };
  for (const Output& output : block.outputs) {
    check(output.origin);
    if (output.item == nullptr) continue;
    walk(output.item->expr, [&](const Expr& expr) {
      const auto is_this = [&](const SortKey& key) { return same_expression(block, *key.expr, expr); };
      if (is_aggregate_call(expr) || expr.text == "ANY_VALUE" || std::ranges::any_of(graph.grouping, is_this))
        return false;
      check(own_column(block, expr));
      return true;
    });
  }
  if (!loose) return;
  context.warn(fmt::format(
      "{} is neither aggregated nor fixed by GROUP BY, so it comes from an arbitrary row. Add it to GROUP BY or "
      "aggregate it; for the row that holds a maximum, use ORDER BY with LIMIT, or ROW_NUMBER().",
      qualified_name(loose)));
}

}  // namespace sqlscout::sql
