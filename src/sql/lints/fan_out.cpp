// A one-to-many join repeats the rows of its "one" side, and a SUM, AVG or COUNT over that side takes in every copy.
#include <algorithm>
#include <utility>

#include "sql/lints/lints.hpp"
#include "sql/policy/phrases.hpp"
#include "sql/quote.hpp"
#include "support/text.hpp"

namespace sqlscout::sql {
namespace {

// The work grows with the product of these, and real queries are far below them.
constexpr std::size_t most_checked_aggregates = 64;
constexpr std::size_t most_checked_equalities = 500;
constexpr int most_nested_relations = 8;

bool is_whole_key(const JoinGraph& graph, ColumnOf column) {
  return std::ranges::any_of(graph.keys[column.relation->position],
                             [&](Key key) { return key.size() == 1 && key.front() == column.column; });
}

// Whether a foreign key leads from the column, to `target` if that is given.
bool is_foreign_key(ColumnOf column, ColumnOf target = {}) {
  column = stored_column(column);
  return column && std::ranges::any_of(column.relation->table->foreign_keys, [&](const ForeignKey& key) {
           if (std::ranges::count(key.from_columns, column.name()) == 0) return false;
           return !target || (key.to == target.relation->table->id && key.to_columns.size() == 1);
         });
}

// Whether the condition picks a row of its table by name. In a table of products, "brand_name" picks many.
bool names_its_row(const Equality& test) {
  static const Phrases names("name title code sku");
  static const Phrases own_names("display full login user");
  const Table* table = test.column.relation->table;
  if (test.needs.any() || test.value->kind != Expr::Kind::string || table == nullptr) return false;
  const std::string words = words_of(test.column.name());
  const auto owner = names.before_ending(words);
  return owner && (own_names.is(*owner) || words_of(table->id.name).contains(*owner));
}

// A parent seldom has two rows for one name or role: an order's line for one product, a text in one language.
bool is_narrowed_to_one(const JoinGraph& graph, const Relation& relation) {
  static const Phrases roles("metakey language locale addresstype role isprimary isdefault iscurrent");
  RelationSet parents;
  for (const Equality& link : graph.equalities) {
    if (link.other.relation == &relation && is_whole_key(graph, link.column))
      parents.set(link.column.relation->position);
  }
  return std::ranges::any_of(graph.equalities, [&](const Equality& test) {
    if (test.column.relation == &relation) return test.needs.none() && roles.ends(words_of(test.column.name()));
    return parents.count() > 1 && parents[test.column.relation->position] && names_its_row(test);
  });
}

// "The latest one" and "the first by ROW_NUMBER" pick one row by more than keys can show.
bool picks_one_row(const JoinGraph& graph, const Relation& relation) {
  return std::ranges::any_of(graph.equalities, [&](const Equality& equality) {
    if (equality.column.relation != &relation || equality.value == nullptr) return false;
    if (equality.other) return declaration_of(equality.other) == nullptr;
    return equality.value->kind == Expr::Kind::subquery || declaration_of(equality.column) == nullptr;
  });
}

// Lacking a unique key is not enough: many columns are unique without saying so.
bool leads_to_many(const JoinGraph& graph, const Equality& link) {
  const auto& keys = graph.keys[link.column.relation->position];
  // What a foreign key points at is meant to be unique, though MySQL asks only for an index.
  if (const ColumnOf target = stored_column(link.column);
      target && !is_whole_key(graph, link.other) && is_foreign_key(link.other, target))
    return false;
  if (std::ranges::any_of(keys, [&](Key key) { return std::ranges::count(key, link.column.column) > 0; })) return true;
  const bool refers =
      is_foreign_key(link.column) ||
      (!keys.empty() && (is_whole_key(graph, link.other) || words_of(link.column.name()).ends_with("_id")));
  return refers && !is_narrowed_to_one(graph, *link.column.relation);
}

// A relation that has several rows for what is fixed.
const Relation* find_many_side(const JoinGraph& graph, const Fixed& fixed) {
  for (const Equality& link : graph.equalities) {
    const Relation& many = *link.column.relation;
    if (link.other && link.other.relation != &many && !fixed.has(many) && fixed.has(link.other) &&
        leads_to_many(graph, link) && !picks_one_row(graph, many)) {
      return &many;
    }
  }
  return nullptr;
}

// Whether a view, derived table or CTE repeats the rows that this column of it comes from.
bool repeats_inside(ColumnOf column, const Fixed& outer, Analysis& analysis, int depth = 0) {
  const Shape* shape = column.relation->shape;
  if (shape == nullptr || shape->block == nullptr || shape->fields.size() != column.relation->fields.size())
    return false;
  const Block& block = *shape->block;
  const JoinGraph& graph = analysis.graph(block);
  const ColumnOf origin = block.outputs[column.column].origin;
  const auto is_own = [&](ColumnOf each) { return each && each.relation->block == &block; };
  if (!is_own(origin) || graph.aggregates || block.select->distinct || depth == most_nested_relations) return false;
  Fixed fixed(graph);
  for (std::size_t i = 0; i < block.outputs.size(); ++i) {
    if (!outer.has(ColumnOf{column.relation, i})) continue;
    if (!is_own(block.outputs[i].origin)) return false;
    fixed.add(block.outputs[i].origin);
  }
  if (repeats_inside(origin, fixed, analysis, depth + 1)) return true;
  fixed.add(*origin.relation);
  return find_many_side(graph, fixed) != nullptr;
}

// The columns whose values are added up, as opposed to those that only choose among values.
void collect_measures(const Block& block, const Expr& expr, std::vector<ColumnOf>& measures) {
  const auto& operands = expr.arguments;
  const auto collect = [&](std::size_t first, std::size_t step) {
    for (std::size_t i = first; i < operands.size(); i += step) collect_measures(block, *operands[i], measures);
  };
  if (const ColumnOf column = own_column(block, expr)) {
    measures.push_back(column);
  } else if (expr.kind == Expr::Kind::choice) {
    const std::size_t first_when = expr.text == "SIMPLE" ? 1 : 0;
    collect(first_when + 1, 2);
    if ((operands.size() - first_when) % 2 == 1) collect(operands.size() - 1, 1);
  } else if (expr.kind == Expr::Kind::call || expr.kind == Expr::Kind::arithmetic || expr.text == "-") {
    collect(expr.text == "IF" ? 1 : 0, 1);
  }
}

// The relations that the conditions in SUM(CASE WHEN ... THEN 1 END) read: such a sum counts their rows on purpose.
RelationSet relations_counted_by_condition(const Block& block, const Expr& expr) {
  RelationSet found;
  walk(&expr, [&](const Expr& call) {
    if (!is_aggregate_call(call) || call.arguments.empty()) return true;
    std::vector<ColumnOf> measures;
    collect_measures(block, *call.arguments.front(), measures);
    const bool counts_cases = call.text == "COUNT" && call.arguments.front()->kind == Expr::Kind::choice;
    if (counts_cases || (call.text == "SUM" && measures.empty())) found |= relations_in(block, call);
    return false;
  });
  return found;
}

class FanOutCheck {
 public:
  FanOutCheck(const JoinGraph& graph, LintContext& context)
      : graph_(graph), block_(*graph.block), context_(context), group_(graph) {
    group_.add_grouping();
    for (const Equality& test : graph.equalities) {
      if (names_its_row(test)) group_.add(*test.column.relation);
    }
  }

  // A COUNT in a ratio with a count of the rows of `counted_beside` is meant to count those rows too.
  void check(const Expr& call, const RelationSet& counted_beside) {
    std::vector<ColumnOf> measures;
    for (const Expr* argument : call.arguments) collect_measures(block_, *argument, measures);
    // Counting what is the same throughout a group is a way to count its rows.
    const bool is_constant = std::ranges::all_of(measures, [&](ColumnOf each) { return group_.has(each); });
    if (measures.empty() || (call.text == "COUNT" && is_constant)) return check_row_count(call);
    const RelationSet read = relations_in(block_, call) | (call.text == "COUNT" ? counted_beside : RelationSet());
    Fixed fixed = group_;
    for (const Relation* relation : block_.relations) {
      if (read[relation->position]) fixed.add(*relation);
    }
    if (call.text == "AVG" && is_constant) return;
    const std::string one = display_name(measures.front().relation->name);
    if (const Relation* many = find_many_side(graph_, fixed)) {
      context_.warn(fmt::format(
          "fan-out: {0} takes each row of {1} once for every row of {2} that joins it. If each should count once, {3}.",
          context_.quoted(call), one, display_name(many->name),
          call.text == "COUNT" ? std::string("count its key with COUNT(DISTINCT ...)")
                               : fmt::format("aggregate {} in a subquery before joining, or test it with EXISTS",
                                             display_name(many->name))));
    } else if (std::ranges::all_of(measures,
                                   [&](ColumnOf each) { return repeats_inside(each, group_, context_.analysis); })) {
      context_.warn(
          fmt::format("fan-out: a one-to-many join inside {} repeats {}, so {} takes it in more than once. "
                      "Aggregate it from its own table.",
                      one, display_name(measures.front().name()), context_.quoted(call)));
    }
  }

 private:
  // The joined rows are some table's rows, unless two one-to-many joins multiply each other.
  void check_row_count(const Expr& call) {
    if (std::exchange(checked_row_count_, true) || group_.has_all()) return;
    for (const Relation* relation : block_.relations) {
      Fixed fixed = group_;
      fixed.add(*relation);
      if (find_many_side(graph_, fixed) == nullptr) return;
    }
    const Relation* many = nullptr;
    const Relation* other = block_.relations.front();
    for (Fixed fixed = group_; other != nullptr; other = find_many_side(graph_, fixed)) {
      fixed.add(*other);
      if (many != nullptr && find_many_side(graph_, fixed) == nullptr) break;
      many = other;
    }
    if (other == nullptr) return;
    context_.warn(
        fmt::format("fan-out: the joins pair every row of {} with several of {}, so {} counts those pairs. "
                    "Count a key with COUNT(DISTINCT ...), or aggregate each table in its own subquery.",
                    display_name(many->name), display_name(other->name), context_.quoted(call)));
  }

  const JoinGraph& graph_;
  const Block& block_;
  LintContext& context_;
  Fixed group_;
  bool checked_row_count_ = false;
};

}  // namespace

void check_fan_out(const JoinGraph& graph, LintContext& context) {
  const auto& relations = graph.block->relations;
  if (!graph.aggregates || relations.empty() || (relations.size() == 1 && relations.front()->shape == nullptr)) return;
  if (graph.equalities.size() > most_checked_equalities) return;
  FanOutCheck check(graph, context);
  std::size_t checked = 0;
  Span ratio;
  RelationSet counted;
  walk_after_grouping(*graph.block, [&](const Expr& expr) {
    const bool in_ratio = expr.span.first >= ratio.first && expr.span.end <= ratio.end;
    if (expr.kind == Expr::Kind::arithmetic && !in_ratio) {
      ratio = expr.span;
      counted = relations_counted_by_condition(*graph.block, expr);
    }
    if (!is_aggregate_call(expr)) return true;
    const bool adds_up = expr.text == "SUM" || expr.text == "AVG" || expr.text == "COUNT";
    if (adds_up && !expr.distinct && ++checked <= most_checked_aggregates)
      check.check(expr, in_ratio ? counted : RelationSet());
    return false;
  });
}

}  // namespace sqlscout::sql
