#include "sql/analyse/join_graph.hpp"

#include <algorithm>
#include <numeric>

namespace sqlscout::sql {
namespace {

// Text that is compared with a number is converted row by row, and so is a value that differs for each row.
bool can_look_up(const Block& block, ColumnOf column, const Expr& value) {
  bool varies = false;
  walk(&value, [&](const Expr& part) {
    varies |= part.kind == Expr::Kind::call && (part.stored || part.text == "RAND" || part.text == "UUID");
    return true;
  });
  const Column* other = declaration_of(own_column(block, value));
  if (value.kind != Expr::Kind::number && (other == nullptr || !is_numeric(*other))) return !varies;
  const Column* declared = declaration_of(column);
  return declared == nullptr || declared->family() != TypeFamily::text;
}

bool drops_rows_of(const Join* join, ColumnOf column) {
  const RelationSet optional = join == nullptr ? RelationSet() : optional_side(*join);
  return optional.none() || optional[column.relation->position];
}

void add_equality(JoinGraph& graph, const Expr& side, const Expr& value, const Join* join) {
  const Block& block = *graph.block;
  const ColumnOf column = own_column(block, side);
  if (!column) return;
  const RelationSet needs = relations_in(block, value);
  const bool drops_rows = drops_rows_of(join, column);
  if (needs.none() && !drops_rows) return;
  graph.equalities.push_back(
      {column, own_column(block, value), needs, &value, drops_rows && can_look_up(block, column, value)});
}

void add_equalities(JoinGraph& graph, const Expr& left, const Expr& right, const Join* join) {
  if (left.kind == Expr::Kind::row && right.kind == Expr::Kind::row &&
      left.arguments.size() == right.arguments.size()) {
    for (std::size_t i = 0; i < left.arguments.size(); ++i)
      add_equalities(graph, *left.arguments[i], *right.arguments[i], join);
    return;
  }
  add_equality(graph, left, right, join);
  add_equality(graph, right, left, join);
}

void add_conditions(JoinGraph& graph, const Expr* test, const Join* join) {
  if (test == nullptr) return;
  if (test->kind == Expr::Kind::all_of) {
    for (const Expr* operand : test->arguments) add_conditions(graph, operand, join);
    return;
  }
  const Block& block = *graph.block;
  graph.conditions.push_back({test, join, relations_in(block, *test)});
  const auto& operands = test->arguments;
  const bool is_in_one = test->kind == Expr::Kind::in && !test->negated && operands.size() == 2 &&
                         operands[1]->kind != Expr::Kind::subquery;
  if (is_in_one || (test->kind == Expr::Kind::comparison && (test->text == "=" || test->text == "<=>"))) {
    add_equalities(graph, *operands[0], *operands[1], join);
  }
}

RelationSet find_unmatched(const JoinGraph& graph) {
  const Block& block = *graph.block;
  RelationSet optional;
  for (const Join* join : block.select->joins) optional |= optional_side(*join);
  RelationSet unmatched;
  for (const auto& [test, join, relations] : graph.conditions) {
    if (join != nullptr || test->kind != Expr::Kind::is_null || test->negated) continue;
    const ColumnOf column = own_column(block, *test->arguments.front());
    const Column* declared = declaration_of(column);
    if (declared == nullptr) continue;
    if (!declared->nullable || std::ranges::count(graph.equalities, column, &Equality::column) > 0)
      unmatched |= relations;
  }
  return unmatched & optional;
}

}  // namespace

const JoinGraph& Analysis::graph(const Block& block) {
  if (const auto found = graphs_.find(&block); found != graphs_.end()) return *found->second;
  auto& graph = arena_.make<JoinGraph>();
  graph.block = &block;
  const Select& select = *block.select;
  for (const Join* join : select.joins) add_conditions(graph, join->on, join);
  add_conditions(graph, select.where, nullptr);
  for (const SharedColumn& shared : block.shared) {
    for (const auto& [column, other] : {std::pair(shared.left, shared.right), std::pair(shared.right, shared.left)}) {
      graph.equalities.push_back(
          {column, other, RelationSet().set(other.relation->position), nullptr, drops_rows_of(shared.join, column)});
    }
  }
  graph.unmatched = find_unmatched(graph);

  graph.first_column.push_back(0);
  graph.waiting_on.resize(block.relations.size());
  for (const Relation* relation : block.relations) {
    graph.keys.push_back(keys_of(*relation));
    graph.first_column.push_back(graph.first_column.back() + relation->fields.size());
  }
  for (const Equality& equality : graph.equalities) {
    if (equality.other) graph.waiting_on[equality.other.relation->position].push_back(&equality);
    if (equality.other || equality.needs.none()) continue;
    for (std::size_t i = 0; i < block.relations.size(); ++i) {
      if (equality.needs[i]) graph.waiting_on[i].push_back(&equality);
    }
  }

  for (const Expr* key : select.group_by) graph.grouping.push_back(sort_key(block, *key));
  graph.aggregates = !graph.grouping.empty();
  walk_after_grouping(block, [&](const Expr& expr) {
    graph.aggregates |= is_aggregate_call(expr);
    return !graph.aggregates;
  });
  graphs_[&block] = &graph;
  return graph;
}

Fixed::Fixed(const JoinGraph& graph, bool by_lookup)
    : graph_(&graph), by_lookup_(by_lookup), columns_(graph.first_column.back()) {
  for (const Relation* relation : graph.block->relations) {
    const bool has_one_row = std::ranges::any_of(graph.keys[relation->position], &Key::empty);
    if (has_one_row || (!by_lookup && graph.unmatched[relation->position])) add(*relation);
  }
  for (const Equality& equality : graph.equalities) {
    if (equality.needs.none() && applies(equality)) add(equality.column);
  }
}

bool Fixed::has(ColumnOf column) const {
  return has(*column.relation) || columns_[graph_->first_column[column.relation->position] + column.column];
}

bool Fixed::applies(const Equality& equality) const {
  if (by_lookup_ && !equality.finds_rows) return false;
  return equality.other ? has(equality.other) : has(equality.needs);
}

void Fixed::add(ColumnOf column) {
  if (has(column)) return;
  const std::size_t relation = column.relation->position;
  columns_[graph_->first_column[relation] + column.column] = true;
  const auto is_covered = [&](Key key) {
    return std::ranges::all_of(key, [&](std::size_t each) { return has(ColumnOf{column.relation, each}); });
  };
  relations_[relation] = std::ranges::any_of(graph_->keys[relation], is_covered);
  follow(relation);
}

void Fixed::add(const Relation& relation) {
  if (has(relation)) return;
  relations_.set(relation.position);
  follow(relation.position);
}

void Fixed::add_grouping() {
  for (const SortKey& key : graph_->grouping) {
    if (key.column) add(key.column);
  }
}

void Fixed::follow(std::size_t relation) {
  // A list in place of recursion, since a chain of equalities may be as long as the text.
  pending_.push_back(relation);
  if (pending_.size() > 1) return;
  for (std::size_t i = 0; i < pending_.size(); ++i) {  // NOLINT(modernize-loop-convert): add() appends.
    for (const Equality* equality : graph_->waiting_on[pending_[i]]) {
      if (applies(*equality)) add(equality->column);
    }
  }
  pending_.clear();
}

std::vector<std::size_t> connected_groups(const JoinGraph& graph) {
  const Block& block = *graph.block;
  std::vector<std::size_t> groups(block.relations.size());
  std::iota(groups.begin(), groups.end(), 0);
  const auto tie = [&](const RelationSet& relations) {
    if (relations.count() < 2) return;
    RelationSet tied;
    std::size_t first = groups.size();
    for (std::size_t i = 0; i < groups.size(); ++i) {
      if (!relations[i]) continue;
      tied.set(groups[i]);
      first = std::min(first, groups[i]);
    }
    std::ranges::replace_if(groups, [&](std::size_t group) { return tied[group]; }, first);
  };
  RelationSet tied_to_outer;
  for (const Condition& condition : graph.conditions) {
    tie(condition.relations);
    if (block.correlated && reads_outer_block(block, *condition.test)) tied_to_outer |= condition.relations;
  }
  tie(tied_to_outer);
  for (const SharedColumn& shared : block.shared) {
    tie(RelationSet().set(shared.left.relation->position).set(shared.right.relation->position));
  }
  return groups;
}

}  // namespace sqlscout::sql
