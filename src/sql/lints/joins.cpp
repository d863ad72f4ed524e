// Joins that lack a condition, use the wrong columns, or are undone by WHERE.
#include <algorithm>

#include "sql/lints/lints.hpp"
#include "sql/quote.hpp"
#include "support/text.hpp"

namespace sqlscout::sql {
namespace {

// The condition that a foreign key between the two tables gives; empty if the caller may see none.
std::string declared_join(const Relation& one, const Relation& other, const Policy& policy) {
  for (const auto& [from, to] : {std::pair(&one, &other), std::pair(&other, &one)}) {
    for (const ForeignKey& key : from->table->foreign_keys) {
      if (key.to != to->table->id) continue;
      std::vector<std::string> parts;
      for (std::size_t i = 0; i < key.from_columns.size(); ++i) {
        if (!policy.shows(key.from, key.from_columns[i]) || !policy.shows(key.to, key.to_columns[i])) return {};
        parts.push_back(fmt::format("{}.{} = {}.{}", display_name(from->name), display_name(key.from_columns[i]),
                                    display_name(to->name), display_name(key.to_columns[i])));
      }
      return join(parts, " AND ");
    }
  }
  return {};
}

struct NamedColumn {
  const TableName* table;
  std::string_view column;

  bool operator==(const NamedColumn& other) const {
    return *table == *other.table && equal_ignoring_case(column, other.column);
  }
};

// The column itself, then those that its foreign keys point at.
std::vector<NamedColumn> meanings_of(ColumnOf column) {
  const Table& table = *column.relation->table;
  std::vector<NamedColumn> meanings{{&table.id, column.name()}};
  for (const ForeignKey& key : table.foreign_keys) {
    for (std::size_t i = 0; i < key.from_columns.size(); ++i) {
      if (equal_ignoring_case(key.from_columns[i], column.name())) meanings.push_back({&key.to, key.to_columns[i]});
    }
  }
  return meanings;
}

bool is_primary_key(ColumnOf column) {
  return std::ranges::any_of(column.relation->table->indexes, [&](const Index& index) {
    return index.kind == Index::Kind::primary && index.columns.size() == 1 && index.columns.front() == column.name();
  });
}

// Whether each of the two is known to identify a different kind of thing.
bool identify_different_things(ColumnOf left, ColumnOf right, bool tables_have_other_key) {
  const auto left_meanings = meanings_of(left);
  const auto right_meanings = meanings_of(right);
  if (std::ranges::find_first_of(left_meanings, right_meanings) != left_meanings.end()) return false;
  const bool left_refers = left_meanings.size() > 1;
  const bool right_refers = right_meanings.size() > 1;
  if (!(left_refers || is_primary_key(left)) || !(right_refers || is_primary_key(right))) return false;
  // A chain of keys through tables that the query does not read may join them; a shared name suggests one.
  const auto share_name = [](const NamedColumn& a, const NamedColumn& b) {
    return equal_ignoring_case(a.column, b.column) && !equal_ignoring_case(a.column, "id");
  };
  if (std::ranges::find_first_of(left_meanings, right_meanings, share_name) != left_meanings.end()) return false;
  return left_refers || right_refers || tables_have_other_key ||
         (declaration_of(left)->auto_increment && declaration_of(right)->auto_increment);
}

// The column that must not be NULL for the test to hold, if there is one among `relations`.
ColumnOf required_column(const Block& block, const Expr& test, const RelationSet& relations) {
  using enum Expr::Kind;
  if (test.kind == any_of) {
    const auto requires_one = [&](const Expr* operand) { return bool(required_column(block, *operand, relations)); };
    return std::ranges::all_of(test.arguments, requires_one)
               ? required_column(block, *test.arguments.front(), relations)
               : ColumnOf{};
  }
  const bool compares = test.kind == comparison && test.text != "<=>";
  if (!compares && test.kind != in && test.kind != between && test.kind != like) return {};
  for (const Expr* operand : std::span(test.arguments).first(compares ? 2 : 1)) {
    const auto passes_null = [](std::string_view name) {
      return name == "DATE" || name == "YEAR" || name == "MONTH" || name == "DATE_FORMAT" || name == "LOWER" ||
             name == "UPPER";
    };
    if (operand->kind == call && passes_null(operand->text) && !operand->arguments.empty())
      operand = operand->arguments.front();
    const ColumnOf found = own_column(block, *operand);
    if (found && relations[found.relation->position]) return found;
  }
  return {};
}

}  // namespace

void check_missing_joins(const JoinGraph& graph, LintContext& context) {
  const Block& block = *graph.block;
  if (block.relations.size() < 2) return;
  std::vector<std::size_t> groups = connected_groups(graph);
  for (const Join* join : block.select->joins) {
    // CROSS JOIN and ON TRUE say that every pair is wanted.
    const bool is_meant = join->on == nullptr ? join->kind == Join::Kind::cross : relations_in(block, *join->on).none();
    if (is_meant) std::ranges::replace(groups, std::size_t(groups[join->right]), std::size_t(groups[join->left]));
  }
  const Fixed constants(graph);
  const Relation* first = nullptr;
  for (const Relation* relation : block.relations) {
    if (relation->table == nullptr || constants.has(*relation)) continue;
    if (first == nullptr) first = relation;
    if (groups[relation->position] == groups[first->position]) continue;
    std::string condition;
    for (const Relation* other : block.relations) {
      if (condition.empty() && other->table != nullptr && groups[other->position] != groups[relation->position]) {
        condition = declared_join(*relation, *other, context.policy);
      }
    }
    return context.warn(fmt::format(
        "missing join condition: nothing ties {} to {}, so every row of one is paired with every row of "
        "the other. Add {}, or write CROSS JOIN if that is meant.",
        display_name(relation->name), display_name(first->name), condition.empty() ? "a condition" : condition));
  }
}

void check_join_keys(const JoinGraph& graph, LintContext& context) {
  for (const Equality& link : graph.equalities) {
    if (!link.other || link.column.relation->position >= link.other.relation->position || context.has_enough())
      continue;
    const Relation& left = *link.column.relation;
    const Relation& right = *link.other.relation;
    if (left.table == nullptr || right.table == nullptr) continue;
    const auto points_at = [](const Table& from, const Table& to) {
      return std::ranges::count(from.foreign_keys, to.id, &ForeignKey::to) > 0;
    };
    if (!identify_different_things(link.column, link.other,
                                   points_at(*left.table, *right.table) || points_at(*right.table, *left.table)))
      continue;
    const std::string condition = declared_join(left, right, context.policy);
    context.warn(fmt::format("the join on {} = {} contradicts the keys: the two identify different things. {}",
                             qualified_name(link.column), qualified_name(link.other),
                             condition.empty() ? "See get_table_schema for how these tables join."
                                               : "The foreign key is " + condition + '.'));
  }
}

void check_outer_joins(const JoinGraph& graph, LintContext& context) {
  const Block& block = *graph.block;
  for (const Join* join : block.select->joins) {
    const RelationSet optional = optional_side(*join);
    if (optional.none()) continue;
    for (const Condition& condition : graph.conditions) {
      if (condition.join != nullptr || (condition.relations & optional).none()) continue;
      const ColumnOf column = required_column(block, *condition.test, optional);
      if (!column) continue;
      context.warn(
          fmt::format("WHERE {} undoes the {} JOIN: it drops the rows that have no match in {}. To keep them, move the "
                      "condition into ON; otherwise write JOIN.",
                      context.quoted(*condition.test), join->kind == Join::Kind::left ? "LEFT" : "RIGHT",
                      display_name(column.relation->name)));
      break;
    }
  }
}

}  // namespace sqlscout::sql
