#include "sql/analyse/expressions.hpp"

#include <algorithm>

#include "sql/approve/builtins.hpp"
#include "support/text.hpp"

namespace sqlscout::sql {

ColumnOf own_column(const Block& block, const Expr& expr) {
  const Binding* binding = block.binding(expr);
  return binding != nullptr && binding->column && binding->column.relation->block == &block ? binding->column
                                                                                            : ColumnOf{};
}

RelationSet relations_in(const Block& block, const Expr& expr) {
  RelationSet relations;
  for (const Binding* binding : block.bindings.subspan(expr.span.first, expr.span.end - expr.span.first)) {
    if (binding != nullptr && binding->column && binding->column.relation->block == &block) {
      relations.set(binding->column.relation->position);
    }
  }
  return relations;
}

bool reads_outer_block(const Block& block, const Expr& expr) {
  bool found = false;
  walk(&expr, [&](const Expr& part) {
    found |= part.kind == Expr::Kind::column && !own_column(block, part);
    return !found;
  });
  return found;
}

ColumnOf stored_column(ColumnOf column) {
  while (column && column.relation->table == nullptr) {
    const Shape* shape = column.relation->shape;
    column = shape != nullptr && shape->block != nullptr ? shape->block->outputs[column.column].origin : ColumnOf{};
  }
  return column;
}

const Column* declaration_of(ColumnOf column) {
  column = stored_column(column);
  return column ? &column.relation->table->columns[column.column] : nullptr;
}

bool is_aggregate_call(const Expr& expr) {
  return expr.kind == Expr::Kind::call && !expr.stored && !expr.windowed && is_aggregate(expr.text);
}

bool is_numeric(const Column& column) {
  const TypeFamily family = column.family();
  return family == TypeFamily::integer || family == TypeFamily::decimal;
}

bool leads_index(ColumnOf column) {
  const Table* table = column.relation->table;
  return table != nullptr && std::ranges::any_of(table->indexes, [&](const Index& index) {
           return !index.columns.empty() && equal_ignoring_case(index.columns.front(), column.name());
         });
}

SortKey sort_key(const Block& block, const Expr& key) {
  const Output* output = nullptr;
  if (key.kind == Expr::Kind::number) {
    const std::size_t position = parse_number<std::size_t>(key.text).value_or(0);
    if (position >= 1 && position <= block.outputs.size()) output = &block.outputs[position - 1];
  } else if (const Binding* binding = block.binding(key); binding != nullptr && !binding->column) {
    const auto found = std::ranges::find(block.outputs, binding->field, &Output::field);
    if (found != block.outputs.end()) output = &*found;
  }
  if (output == nullptr || output->item == nullptr) return {&key, own_column(block, key)};
  return {output->item->expr, output->origin && output->origin.relation->block == &block ? output->origin : ColumnOf{}};
}

bool same_expression(const Block& block, const Expr& left, const Expr& right) {
  if (&left == &right) return true;
  if (left.kind != right.kind || left.negated != right.negated || left.query != right.query) return false;
  if (left.kind == Expr::Kind::column) return own_column(block, left) == own_column(block, right);
  return left.text == right.text &&
         std::ranges::equal(left.arguments, right.arguments,
                            [&](const Expr* a, const Expr* b) { return same_expression(block, *a, *b); });
}

RelationSet optional_side(const Join& join) {
  if (join.kind != Join::Kind::left && join.kind != Join::Kind::right) return {};
  const auto [first, end] =
      join.kind == Join::Kind::left ? std::pair(join.right, join.end) : std::pair(join.left, join.right);
  return (~RelationSet() >> (max_joined_tables - (end - first))) << first;
}

}  // namespace sqlscout::sql
