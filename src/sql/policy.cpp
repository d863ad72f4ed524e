#include "sql/policy.hpp"

#include <algorithm>

#include "sql/approve/edits.hpp"
#include "sql/policy/presets.hpp"
#include "sql/quote.hpp"
#include "sql/syntax/parser.hpp"
#include "support/text.hpp"

namespace sqlscout::sql {
namespace {

RowFilter read_row_filter(const std::string& table, const std::string& condition, std::string_view default_database) {
  if (table.starts_with('!')) {
    fail(ErrorKind::configuration, "SQLSCOUT_ROW_FILTERS: the key {} cannot leave tables out. Name those to filter.",
         table);
  }
  try {
    const auto syntax = parse_condition(condition, default_database);
    return {TablePattern(table), Edits(*syntax).render(syntax->span), syntax->tables};
  } catch (const Error& error) {
    fail(ErrorKind::configuration, "SQLSCOUT_ROW_FILTERS: the filter for {} must be one condition, as after WHERE. {}",
         table, error.what());
  }
}

bool is_named_in(const std::vector<TablePattern>& patterns, const TableName& name) {
  const auto denies = [&](const TablePattern& pattern) { return pattern.negated() && pattern.matches(name); };
  return std::ranges::any_of(patterns, [&](const TablePattern& pattern) { return pattern.matches(name); }) &&
         std::ranges::none_of(patterns, denies);
}

}  // namespace

Policy::Policy(const PolicySettings& settings, const std::string& default_database, Dialect dialect)
    : Scope(settings, dialect.folds_table_names ? to_lower(default_database) : default_database,
            dialect.folds_table_names),
      dialect_(dialect),
      default_database_(dialect.folds_table_names ? to_lower(default_database) : default_database),
      functions_(settings.functions.begin(), settings.functions.end()),
      trusted_views_(settings.trusted_views.begin(), settings.trusted_views.end()) {
  // Only "none" turns the secrets off, so that adding one column cannot expose the rest.
  protects_secrets_ =
      std::ranges::none_of(settings.protect, [](const auto& entry) { return to_lower(entry) == "none"; });
  for (const std::string& entry : settings.protect) read_protection(entry);
  for (const auto& [table, condition] : settings.row_filters) {
    row_filters_.push_back(read_row_filter(table, condition, default_database_));
  }
}

void Policy::read_protection(const std::string& entry) {
  const std::string lower = to_lower(entry);
  if (lower == "secrets") {
    protects_secrets_ = true;
  } else if (lower == "personal") {
    protects_personal_ = true;
  } else if (entry.contains('.')) {
    (entry.starts_with('!') ? exempt_ : protected_).emplace_back(entry);
  } else if (lower != "none") {
    fail(ErrorKind::configuration,
         "SQLSCOUT_PROTECT: \"{}\" is neither a preset (secrets, personal, none) nor a column. Write a column as "
         "table.column, or *.column for every table.",
         entry);
  }
}

Protection Policy::protection(const Table& table, const Column& column) const {
  if (exempts(table.id, column.name)) return Protection::none;
  if (is_catalog_database(table.id.database)) {
    return quotes_guarded_values(column.name) ? Protection::secret : Protection::none;
  }
  Protection protection = stated_protection(table, column);
  if (column.generated_from.empty()) return protection;
  // A generated column can only read those before it. The server prints their names in backticks.
  const std::string expression = to_lower(column.generated_from);
  for (const Column& source : table.columns) {
    if (source.name == column.name) break;
    if (!expression.contains(to_lower(quote_name(source.name)))) continue;
    protection =
        std::max(protection, shows(table.id, source.name) ? this->protection(table, source) : Protection::secret);
  }
  return protection;
}

// Which rows of information_schema are about protected columns cannot be said in SQL, so all are masked.
bool Policy::quotes_guarded_values(std::string_view catalog_column) const {
  if (catalog_column == "COLUMN_DEFAULT") return protects_secrets_ || protects_personal_ || !protected_.empty();
  return catalog_column == "PARTITION_DESCRIPTION" && needs_view_definitions();
}

bool Policy::protects_a_default(const Table& table) const {
  return std::ranges::any_of(table.columns, [&](const Column& column) {
    const std::string value = column.default_value.value_or("''");
    return value != "''" && value != "0" && value != "'0'" && protection(table, column) != Protection::none;
  });
}

bool Policy::has_rule_on(const Table& table) const {
  return !row_filters(table.id).empty() || std::ranges::any_of(table.columns, [&](const Column& column) {
    const auto names_it = [&](const ColumnPattern& pattern) { return pattern.matches(table.id, column.name); };
    return std::ranges::any_of(protected_, names_it) && !exempts(table.id, column.name);
  });
}

Protection Policy::stated_protection(const Table& table, const Column& column) const {
  const auto names_it = [&](const ColumnPattern& pattern) { return pattern.matches(table.id, column.name); };
  if (std::ranges::any_of(protected_, names_it) || (protects_secrets_ && looks_secret(table, column))) {
    return Protection::secret;
  }
  return protects_personal_ && looks_personal(column) ? Protection::personal : Protection::none;
}

bool Policy::exempts(const TableName& table, std::string_view column) const {
  return std::ranges::any_of(exempt_, [&](const ColumnPattern& pattern) { return pattern.matches(table, column); });
}

std::vector<const RowFilter*> Policy::row_filters(const TableName& table) const {
  std::vector<const RowFilter*> filters;
  for (const RowFilter& filter : row_filters_) {
    if (filter.table.matches(table) && !is_catalog_database(table.database)) filters.push_back(&filter);
  }
  return filters;
}

bool Policy::allows_stored_function(const TableName& function) const {
  return is_named_in(functions_, function) && shows_database(function.database);
}

bool Policy::trusts(const TableName& view) const { return is_named_in(trusted_views_, view); }

bool Policy::needs_view_definitions() const {
  return !row_filters_.empty() || !protected_.empty() || has_column_rules();
}

}  // namespace sqlscout::sql
