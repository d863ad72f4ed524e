#include "sql/resolve/resolver.hpp"

#include "sql/guard.hpp"
#include "sql/quote.hpp"
#include "sql/syntax/lexer.hpp"
#include "support/text.hpp"

namespace sqlscout::sql {

std::unique_ptr<Resolution> resolve(const Syntax& syntax, const Catalog& catalog, const Policy& policy) {
  auto resolution = std::make_unique<Resolution>();
  if (syntax.described) resolution->described = &readable_table(*syntax.described, catalog, policy);
  if (syntax.listed_database && !policy.shows_database(*syntax.listed_database)) {
    fail(ErrorKind::unknown_table, "There is no database {} in scope. SHOW DATABASES lists those that are.",
         display_name(*syntax.listed_database));
  }
  Resolver::Shared shared{*resolution, catalog, policy};
  resolution->result = &Resolver(shared, syntax).statement();
  return resolution;
}

const Table& readable_table(const TableName& name, const Catalog& catalog, const Policy& policy) {
  const Table* table = catalog.find(name);
  if (table != nullptr && policy.may_read(table->id)) return *table;
  if (name.database.empty()) {
    throw UnknownTable(
        name, fmt::format("There is no default database, so write {} as database.table.", display_name(name.name)));
  }
  const std::string shown = display_name(name, policy.default_database());
  if (is_system_database(name.database) && !policy.may_read(name)) {
    fail(ErrorKind::refused,
         "Refused: {} is in a system schema, which is out of scope unless SQLSCOUT_DATABASES names it. To read about "
         "tables, use information_schema.TABLES, COLUMNS, STATISTICS or KEY_COLUMN_USAGE.",
         shown);
  }
  throw UnknownTable(name,
                     std::string(trim(fmt::format("There is no table {}. {}", shown, advice_on_lookalikes(shown)))));
}

const Shape& Resolver::statement() {
  auto& bindings = out_.arena.make<List<const Binding*>>();
  bindings.resize(syntax_.tokens.size());
  bindings_ = bindings;
  return query(*syntax_.query, nullptr, view_ == nullptr);
}

Field& Resolver::new_field(std::string_view name) {
  constexpr std::size_t cost_of_memory = 100;
  spend(cost_of_memory);
  auto& field = out_.arena.make<Field>();
  field.id = out_.fields.size();
  field.name = name;
  field.in_view = view_ != nullptr;
  out_.fields.push_back(&field);
  return field;
}

void Resolver::feed(Field& field, const Field& source) {
  field.sources.push_back(&source);
  field.hidden |= source.hidden;
}

// A view's definition sees every column; what it takes from hidden ones is hidden in turn.
bool Resolver::is_visible(ColumnOf column) {
  if (view_ != nullptr || column.relation->table == nullptr) return true;
  if (column.field() != nullptr || column.relation->shape != nullptr) return !field(column).hidden;
  return shared_.policy.shows(column.relation->table->id, column.name());
}

bool Resolver::same_table_name(std::string_view left, std::string_view right) const {
  return shared_.policy.dialect().folds_table_names ? equal_ignoring_case(left, right) : left == right;
}

// Lookups are linear, so a query made of little else than names could keep them busy for long.
void Resolver::spend(std::size_t work) {
  constexpr std::size_t budget = 50'000'000;
  shared_.work += work;
  if (shared_.work > budget) {
    fail(ErrorKind::refused, "Refused: the query names too many columns to check. Split it into smaller ones.");
  }
}

void Resolver::unknown_column(const Expr& name, const Frame& frame) {
  std::vector<std::string> relations;  // Those that were searched.
  std::vector<std::string> others;
  std::vector<std::string> columns;
  std::vector<std::string> elsewhere;  // The same name under another qualifier.
  for (const Frame* level = &frame; level != nullptr; level = level->outer) {
    for (Relation* relation : std::span(level->block->relations).subspan(level->first, level->end - level->first)) {
      if (!level->sees(*relation)) continue;
      const bool searched = answers_to(*relation, name);
      (searched ? relations : others).push_back(display_name(relation->name));
      for (std::size_t i = 0; i < relation->fields.size(); ++i) {
        if (!is_visible({relation, i})) continue;
        const std::string column = display_name(relation->column_name(i));
        if (searched) columns.push_back(column);
        if (!searched && equal_ignoring_case(relation->column_name(i), name.text)) {
          elsewhere.push_back(fmt::format("{}.{}", others.back(), column));
        }
      }
    }
  }
  const std::string_view written = syntax_.text_of(name.span);
  std::string message = fmt::format("There is no column {}", written);
  if (!relations.empty()) message += " in " + sqlscout::join(relations, ", ");
  message += fmt::format(" ({}).", syntax_.position_of(name.span.first));
  std::vector<std::string> nearest = nearest_names(name.text, columns);
  nearest.insert(nearest.begin(), elsewhere.begin(), elsewhere.end());
  const bool is_item = name.table.empty() && frame.block->select != nullptr &&
                       std::ranges::any_of(frame.block->select->items, [&](const SelectItem& item) {
                         return item.alias && equal_ignoring_case(*item.alias, name.text);
                       });
  if (const std::string advice = advice_on_lookalikes(written); !advice.empty() && nearest.empty()) {
    message += ' ' + advice;
  } else if (is_item) {
    message += " It is an alias, which only GROUP BY, HAVING and ORDER BY can use: repeat its expression here.";
  } else if (relations.empty() && !name.table.empty()) {
    message += fmt::format(" No table is called {} at this place{}.", display_name(name.table),
                           others.empty() ? "" : "; use " + sqlscout::join(others, ", "));
  }
  if (!nearest.empty()) message += fmt::format(" Nearest: {}.", sqlscout::join(nearest, ", "));
  throw Error(ErrorKind::unknown_column, message);
}

void Resolver::invalid(std::uint32_t token, std::string_view why) const {
  fail(ErrorKind::invalid_query, "Invalid at {}: {}", syntax_.position_of(token), why);
}

}  // namespace sqlscout::sql
