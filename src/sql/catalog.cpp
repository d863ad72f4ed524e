#include "sql/catalog.hpp"

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace sqlscout::sql {

TypeFamily Column::family() const {
  using enum TypeFamily;
  static constexpr std::array<std::pair<std::string_view, TypeFamily>, 14> endings{{
      {"point", other},  // Before "int".
      {"int", integer},
      {"year", integer},
      {"decimal", decimal},
      {"float", decimal},
      {"double", decimal},
      {"char", text},
      {"text", text},
      {"enum", enumeration},
      {"date", date},
      {"datetime", datetime},
      {"timestamp", datetime},
      {"time", time},
      {"binary", binary},
  }};
  const std::string_view base = std::string_view(type).substr(0, type.find_first_of("( "));
  if (base.ends_with("blob")) return binary;
  const auto* found = std::ranges::find_if(endings, [&](const auto& ending) { return base.ends_with(ending.first); });
  return found == endings.end() ? other : found->second;
}

std::vector<std::string> Column::labels() const {
  std::vector<std::string> found;
  if (!type.starts_with("enum(") && !type.starts_with("set(")) return found;
  bool inside = false;
  for (std::size_t i = 0; i + 1 < type.size(); ++i) {
    if (!inside) {
      inside = type[i] == '\'';
      if (inside) found.emplace_back();
    } else if (type[i] == '\\') {
      const char escaped = type[++i];
      found.back() += escaped == 'n' ? '\n' : escaped == 'r' ? '\r' : escaped;
    } else if (type[i] != '\'') {
      found.back() += type[i];
    } else if (type[i + 1] == '\'') {
      found.back() += type[++i];
    } else {
      inside = false;
    }
  }
  return found;
}

const Column* Table::find_column(std::string_view name) const {
  const auto found = std::ranges::find_if(columns, [&](const Column& c) { return equal_ignoring_case(c.name, name); });
  return found == columns.end() ? nullptr : &*found;
}

void Catalog::add(std::shared_ptr<const Table> table) {
  const auto [entry, is_new] = positions_.emplace(key(table->id.database, table->id.name), tables_.size());
  if (is_new) tables_.emplace_back();
  tables_[entry->second] = std::move(table);
}

const Table* Catalog::find(std::string_view database, std::string_view name) const {
  const auto found = positions_.find(key(database, name));
  return found == positions_.end() ? nullptr : tables_[found->second].get();
}

std::string Catalog::key(std::string_view database, std::string_view name) const {
  std::string joined;
  joined.reserve(database.size() + 1 + name.size());
  joined.append(database).append(1, '\0').append(name);
  // information_schema answers to any letter case on every server.
  return folds_table_names_ || equal_ignoring_case(database, "information_schema") ? to_lower(joined) : joined;
}

}  // namespace sqlscout::sql
