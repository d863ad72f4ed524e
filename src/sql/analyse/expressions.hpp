// Questions about resolved expressions, for the lints and the cost estimate.
#pragma once

#include <bitset>

#include "sql/resolve/resolution.hpp"
#include "sql/syntax/parser.hpp"

namespace sqlscout::sql {

// Some of one block's relations, by position.
using RelationSet = std::bitset<max_joined_tables>;

// Calls `visit` with `expr` and, while it returns true, with what is inside, but not with a subquery's expressions.
template <class Visit>
void walk(const Expr* expr, const Visit& visit) {
  if (expr == nullptr || !visit(*expr)) return;
  for (const Expr* argument : expr->arguments) walk(argument, visit);
  for (const Expr* key : expr->ordering) walk(key, visit);
}

// The same for the select list, HAVING and ORDER BY: where aggregates may stand.
template <class Visit>
void walk_after_grouping(const Block& block, const Visit& visit) {
  for (const SelectItem& item : block.select->items) walk(item.expr, visit);
  walk(block.select->having, visit);
  for (const Expr* key : block.order_by()) walk(key, visit);
}

// Empty unless `expr` is just a column of one of the block's own relations.
ColumnOf own_column(const Block& block, const Expr& expr);
// The block's own relations that `expr` reads, in its subqueries too.
RelationSet relations_in(const Block& block, const Expr& expr);
bool reads_outer_block(const Block& block, const Expr& expr);

// The table's or view's column that this one is a copy of, through derived tables and CTEs. Empty if it is computed.
ColumnOf stored_column(ColumnOf column);
// Null if it is computed.
const Column* declaration_of(ColumnOf column);

bool is_aggregate_call(const Expr& expr);
bool is_numeric(const Column& column);
// Whether one index starts with the column.
bool leads_index(ColumnOf column);

// What a GROUP BY or ORDER BY key stands for, through a position or an alias.
struct SortKey {
  const Expr* expr = nullptr;
  ColumnOf column;
};
SortKey sort_key(const Block& block, const Expr& key);
// Whether two expressions compute the same, by their structure.
bool same_expression(const Block& block, const Expr& left, const Expr& right);

// The relations that an outer join fills with NULL. Empty for other joins.
RelationSet optional_side(const Join& join);

}  // namespace sqlscout::sql
