#include "sql/approve/descriptions.hpp"

#include <algorithm>

namespace sqlscout::sql {
namespace {

bool has_hidden_column(const Table& table, const Policy& policy) {
  return std::ranges::any_of(table.columns, [&](const Column& column) { return !policy.shows(table.id, column.name); });
}

bool points_at_hidden(const Table& table, const Policy& policy) {
  return std::ranges::any_of(table.foreign_keys, [&](const ForeignKey& key) {
    return std::ranges::any_of(key.to_columns, [&](const std::string& name) { return !policy.shows(key.to, name); });
  });
}

}  // namespace

void check_description(const Syntax& syntax, const Resolution& resolution, const Policy& policy, bool hides_values) {
  const bool is_plan = syntax.form == Syntax::Form::explain;
  bool names_hidden = std::ranges::any_of(resolution.fields, &Field::hidden);
  for (const auto& read : resolution.views) {
    names_hidden |= policy.trusts(read->view->id);
    for (const Table* table : read->tables) names_hidden |= is_plan && has_hidden_column(*table, policy);
  }
  for (const Block* block : resolution.blocks) {
    for (const Relation* relation : block->relations) {
      if (relation->table == nullptr) continue;
      names_hidden |=
          has_hidden_column(*relation->table, policy) || (!is_plan && points_at_hidden(*relation->table, policy));
    }
  }
  if (names_hidden) {
    fail(ErrorKind::refused, "Refused: the server's answer could name something that is out of scope. Use {} instead.",
         is_plan ? "valid_sql" : "get_table_schema");
  }
  if (syntax.form == Syntax::Form::show_create) {
    const Table& table = *resolution.blocks.front()->relations.front()->table;
    if (hides_values || policy.protects_a_default(table) || policy.has_rule_on(table)) {
      fail(ErrorKind::refused,
           "Refused: the server's answer could quote protected or filtered values. Use get_table_schema instead.");
    }
  }
  if (syntax.plan_shows_values && hides_values) {
    fail(ErrorKind::refused, "Refused: a plan in this format could quote protected values. Use plain EXPLAIN.");
  }
}

}  // namespace sqlscout::sql
