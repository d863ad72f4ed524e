#include "sql/approve/row_filters.hpp"

#include <algorithm>
#include <set>

#include "sql/analyse/expressions.hpp"
#include "sql/approve/builtins.hpp"
#include "sql/quote.hpp"
#include "sql/syntax/parser.hpp"
#include "sql/syntax/words.hpp"
#include "support/text.hpp"

namespace sqlscout::sql {
namespace {

void check_view(const ViewRead& read, const Policy& policy) {
  const auto refuse = [&](std::string_view why) {
    fail(ErrorKind::refused, "Refused: the view {} {}. Query its tables instead, or name it in SQLSCOUT_TRUSTED_VIEWS.",
         display_name(read.named_view->id, policy.default_database()), why);
  };
  if (read.definition == nullptr && policy.needs_view_definitions() && !policy.trusts(read.view->id) &&
      !is_system_database(read.view->id.database)) {
    refuse("could escape the row filters or column rules, and this account may not read its definition (SHOW VIEW)");
  }
  for (const Table* table : read.tables) {
    if (!policy.row_filters(table->id).empty()) {
      refuse(fmt::format("would escape the row filter on {}", display_name(table->id, policy.default_database())));
    }
  }
}

// A name that the table lacks would be looked for in the caller's query, which could then supply it.
void check_filter_names(const Table& table, const std::string& condition, const Catalog& catalog,
                        const Policy& policy) {
  const Policy everything({.databases = {"*"}, .trusted_views = {"*"}}, policy.default_database(), policy.dialect());
  try {
    const std::string query = fmt::format("SELECT 1 FROM {} WHERE {}", quote_name(table.id), condition);
    resolve(*parse_statement(query, policy.default_database()), catalog, everything);
  } catch (const Error&) {
    // The cause is left out, since it may list columns that are out of scope.
    fail(ErrorKind::configuration,
         "The row filter for {} names a table or column that is not there, so the table cannot be read. Correct "
         "SQLSCOUT_ROW_FILTERS.",
         display_name(table.id, policy.default_database()));
  }
}

// Finds the conditions that could raise an error for some rows and not for others.
class FailureCheck {
 public:
  explicit FailureCheck(const Resolution& resolution) : computed_(resolution.fields.size()) {
    // A view's author is trusted. Sources come before what they feed, except in a set operation, which is never merged.
    for (const Field* field : resolution.fields) {
      computed_[field->id] =
          field->column == nullptr && (field->computed || std::ranges::any_of(field->sources, [&](const Field* source) {
                                         return source->id > field->id || computed_[source->id];
                                       }));
    }
  }

  [[nodiscard]] bool could_fail(const Block& block) const {
    const Select& select = *block.select;
    const auto fails = [&](const Expr* condition) { return condition != nullptr && could_fail(*condition, block); };
    const auto is_lateral = [](const TableSource* source) { return source->lateral; };
    const auto is_computed = [&](const SharedColumn& shared) {
      return computed_[shared.left.field()->id] || computed_[shared.right.field()->id];
    };
    return fails(select.where) || (select.having != nullptr && mentions_row(*select.having) && fails(select.having)) ||
           std::ranges::any_of(select.joins, fails, &Join::on) || std::ranges::any_of(select.from, is_lateral) ||
           std::ranges::any_of(block.shared, is_computed);
  }

 private:
  // HAVING is moved ahead of grouping only where it tests more than aggregates.
  static bool mentions_row(const Expr& expr) {
    if (expr.kind == Expr::Kind::call && is_aggregate(expr.text)) return false;
    return expr.kind == Expr::Kind::column || expr.query != nullptr ||
           std::ranges::any_of(expr.arguments, [](const Expr* argument) { return mentions_row(*argument); });
  }

  [[nodiscard]] bool could_fail(const Expr& expr, const Block& block) const {
    using enum Expr::Kind;
    static const WordSet never_failing(
        "COALESCE CURDATE CURRENT_DATE CURRENT_TIMESTAMP DATABASE DATE DATEDIFF DATE_ADD DATE_FORMAT DATE_SUB DAY "
        "IFNULL LOWER MONTH NOW QUARTER SCHEMA UPPER YEAR");
    const auto is_interval = [](const Expr* operand) { return operand->kind == other && operand->text == "INTERVAL"; };
    const auto any_argument = [&] {
      return std::ranges::any_of(expr.arguments, [&](const Expr* argument) { return could_fail(*argument, block); });
    };
    switch (expr.kind) {
      case column: return computed_[block.binding(expr)->field->id];
      case call: return expr.stored || !never_failing.contains(expr.text) || any_argument();
      case arithmetic:
        return !std::all_of(expr.arguments.begin() + 1, expr.arguments.end(), is_interval) || any_argument();
      case other:
        if (expr.text == "-") return expr.arguments.front()->kind != number;
        return (expr.text != "INTERVAL" && expr.text != "MATCH") || any_argument();
      case like: return expr.arguments.size() > 2 || any_argument();
      case subquery: return true;  // It may return several rows.
      case exists: return !selects_plainly(*expr.query);
      case in:
        if (expr.arguments.size() != 2 || expr.arguments[1]->kind != subquery) return any_argument();
        return could_fail(*expr.arguments[0], block) || !selects_plainly(*expr.arguments[1]->query);
      default: return any_argument();
    }
  }

  // Its conditions are checked with its own block.
  static bool selects_plainly(const Query& query) {
    const Select* select = query.terms.size() == 1 ? query.terms.front().select : nullptr;
    if (select == nullptr || !query.order_by.empty() || !select->group_by.empty() || select->having != nullptr)
      return false;
    const auto is_table = [](const TableSource* source) {
      return source->kind == TableSource::Kind::named && source->cte == nullptr &&
             source->cte_in_another_case == nullptr;
    };
    return select->rows.empty() && std::ranges::all_of(select->from, is_table) &&
           std::ranges::all_of(select->items, [](const SelectItem& item) {
             return item.expr->arguments.empty() && item.expr->query == nullptr;
           });
  }

  std::vector<bool> computed_;
};

// A narrowed table becomes a derived one. Where MySQL merges that into the query, it takes a column's alias for its
// name, so a key of GROUP BY, ORDER BY or a window finds the alias in place of the column that is so called.
bool alias_could_capture_key(const Block& block, const Narrowing& narrowing) {
  const Select& select = *block.select;
  bool has_keys = !select.group_by.empty() || !select.windows.empty() || !block.order_by().empty();
  for (const SelectItem& item : select.items) {
    walk(item.expr, [&](const Expr& expr) { return !(has_keys |= expr.windowed); });
  }
  if (!has_keys && select.having == nullptr) return false;
  std::set<std::string> aliases;
  for (const Output& output : block.outputs) {
    if (output.origin && narrowing.conditions.contains(output.origin.relation->table) &&
        !equal_ignoring_case(output.field->name, output.origin.name())) {
      aliases.insert(to_lower(output.field->name));
    }
  }
  return std::ranges::any_of(block.relations, [&](const Relation* relation) {
    for (std::size_t i = 0; i < relation->fields.size(); ++i) {
      if (relation->fields[i] != nullptr && aliases.contains(to_lower(relation->column_name(i)))) return true;
    }
    return false;
  });
}

}  // namespace

Narrowing narrow(const Syntax& syntax, const Resolution& resolution, const Catalog& catalog, const Policy& policy) {
  for (const auto& read : resolution.views) check_view(*read, policy);
  Narrowing narrowing;
  for (const Block* block : resolution.blocks) {
    for (const Relation* relation : block->relations) {
      const Table* table = relation->table;
      if (table == nullptr || narrowing.conditions.contains(table)) continue;
      std::vector<std::string> conditions;
      for (const RowFilter* filter : policy.row_filters(table->id)) {
        check_filter_names(*table, filter->condition, catalog, policy);
        conditions.push_back(filter->condition);
      }
      if (auto condition = policy.catalog_condition(table->id)) conditions.push_back(std::move(*condition));
      if (!conditions.empty()) narrowing.conditions.emplace(table, fmt::format("({})", join(conditions, ") AND (")));
    }
  }
  if (narrowing.conditions.empty()) return narrowing;
  // A plan's estimates would count the hidden rows.
  const FailureCheck check(resolution);
  narrowing.isolated =
      syntax.form == Syntax::Form::explain || std::ranges::any_of(resolution.blocks, [&](const Block* block) {
        return check.could_fail(*block) || (!policy.dialect().mariadb && alias_could_capture_key(*block, narrowing));
      });
  return narrowing;
}

}  // namespace sqlscout::sql
