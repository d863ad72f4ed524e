// A team's notes can say which rows of a table usually count. A query that never decides on them is likely wrong.
#include <algorithm>
#include <array>

#include "sql/lints/lints.hpp"
#include "sql/quote.hpp"
#include "support/text.hpp"

namespace sqlscout::sql {
namespace {

std::vector<const Column*> columns_tested(const UsualFilter& filter, const Table& table) {
  const auto syntax = parse_statement(
      fmt::format("SELECT 1 FROM {} WHERE ({})", quote_name(table.id), filter.condition), table.id.database);
  std::vector<const Column*> columns;
  const Select* select = syntax->query->terms.front().select;
  walk(select == nullptr ? nullptr : select->where, [&](const Expr& expr) {
    const Column* column = expr.kind == Expr::Kind::column ? table.find_column(expr.text) : nullptr;
    if (column != nullptr) columns.push_back(column);
    return true;
  });
  return columns;
}

// The fields that the query filters, joins or groups by, or tests in its select list. Showing one decides nothing.
std::vector<bool> find_decided(const Resolution& resolution) {
  using enum Expr::Kind;
  std::vector<const Field*> fields;
  for (const FieldUse& use : resolution.uses) {
    using enum FieldUse::Kind;
    if (use.kind == filter || use.kind == join || use.kind == group) fields.push_back(use.field);
  }
  for (const Block* block : resolution.blocks) {
    walk_after_grouping(*block, [&](const Expr& test) {
      if (std::ranges::count(std::array{comparison, is_null, in, between, like, choice, negation}, test.kind) == 0 &&
          (test.kind != call || test.text != "IF")) {
        return true;
      }
      const Binding* tested = test.arguments.empty() ? nullptr : block->binding(*test.arguments.front());
      if (tested != nullptr && tested->field != nullptr) fields.push_back(tested->field);
      return true;
    });
  }
  return with_sources(std::move(fields), resolution);
}

// It has one row, picked by a key and constants: the caller asked for that very row.
bool is_looked_up(const JoinGraph& graph, const Relation& relation) { return Fixed(graph).has(relation); }

}  // namespace

bool has_usual_filter_on(const Table& table, const Column& column, const LintContext& context) {
  return std::ranges::any_of(context.usual_filters, [&](const UsualFilter& filter) {
    return filter.table == table.id && std::ranges::count(columns_tested(filter, table), &column) > 0;
  });
}

void check_usual_filters(const JoinGraph& graph, LintContext& context) {
  std::vector<bool> decided;
  for (const UsualFilter& filter : context.usual_filters) {
    for (const Relation* relation : graph.block->relations) {
      if (relation->table == nullptr || relation->table->id != filter.table || is_looked_up(graph, *relation)) continue;
      if (decided.empty()) decided = find_decided(context.resolution);
      const std::vector<const Column*> tested = columns_tested(filter, *relation->table);
      const auto is_decided = [&](const Column* column) {
        const Field* field = relation->fields[static_cast<std::size_t>(column - relation->table->columns.data())];
        return (field != nullptr && decided[field->id]) || has_row_filter_on(*relation->table, *column, context.policy);
      };
      if (std::ranges::all_of(tested, is_decided)) continue;
      context.warn(
          fmt::format("The team's notes give {} a usual filter, which this query leaves out: {}. Add it, unless the "
                      "question is about the other rows too.",
                      display_name(filter.table, context.policy.default_database()), filter.condition));
    }
  }
}

}  // namespace sqlscout::sql
