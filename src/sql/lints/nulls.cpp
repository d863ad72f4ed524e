// Comparisons that NULL makes unknown for every row.
#include <algorithm>

#include "sql/lints/lints.hpp"
#include "sql/quote.hpp"

namespace sqlscout::sql {
namespace {

// The subquery's column, if it may hold NULL and no condition there looks at it.
ColumnOf nullable_result(const JoinGraph& outer, const Query& query, Analysis& analysis) {
  const auto& subqueries = outer.block->subqueries;
  const auto shape = std::ranges::find(subqueries, &query, &Shape::query);
  if (shape == subqueries.end() || (*shape)->block == nullptr) return {};
  const Block& block = *(*shape)->block;
  const ColumnOf column = block.outputs.front().origin;
  if (!column || column.relation->block != &block || column.relation->table == nullptr) return {};
  if (!declaration_of(column)->nullable) return {};
  const JoinGraph& graph = analysis.graph(block);
  bool is_tested = std::ranges::count(graph.equalities, column, &Equality::column) > 0;
  for (const Condition& condition : graph.conditions) {
    walk(condition.test, [&](const Expr& expr) { return !(is_tested |= own_column(block, expr) == column); });
  }
  return is_tested ? ColumnOf{} : column;
}

}  // namespace

void check_nulls(const JoinGraph& graph, LintContext& context) {
  const auto is_null = [](const Expr* expr) { return expr->kind == Expr::Kind::null; };
  const auto check_not_in = [&](const Expr& test) {
    const Expr& list = *test.arguments[1];
    if (list.kind != Expr::Kind::subquery) return;
    if (const ColumnOf column = nullable_result(graph, *list.query, context.analysis)) {
      context.warn(fmt::format(
          "NOT IN holds for no row if {0} is NULL even once, and that column allows NULL. Use NOT EXISTS, or add "
          "{0} IS NOT NULL to the subquery.",
          qualified_name(column)));
    }
  };
  walk_block(graph, [&](const Expr& test) {
    const auto& operands = test.arguments;
    if (test.kind == Expr::Kind::comparison && test.text != "<=>" && std::ranges::any_of(operands, is_null)) {
      context.warn(fmt::format("{} is never true. Write IS NULL or IS NOT NULL.", context.quoted(test)));
    } else if (test.kind == Expr::Kind::in && std::any_of(operands.begin() + 1, operands.end(), is_null)) {
      context.warn(fmt::format("{} {}. Take NULL out of the list, and test for it with IS NULL or IS NOT NULL.",
                               context.quoted(test), test.negated ? "is never true" : "does not match NULL"));
    } else if (test.kind == Expr::Kind::in && test.negated) {
      check_not_in(test);
    } else if (test.kind == Expr::Kind::negation && operands[0]->kind == Expr::Kind::in && !operands[0]->negated) {
      check_not_in(*operands[0]);
    } else if (test.kind == Expr::Kind::choice && test.text == "SIMPLE") {
      for (std::size_t i = 1; i + 1 < operands.size(); i += 2) {
        if (is_null(operands[i]))
          context.warn(
              fmt::format("WHEN NULL never matches. Write CASE WHEN {} IS NULL.", context.quoted(*operands[0])));
      }
    }
    return !context.has_enough();
  });
}

}  // namespace sqlscout::sql
