#include "schema_index/notes/names.hpp"

#include <fmt/core.h>
#include <unicode/uchar.h>

#include <algorithm>

#include "schema_index/visible.hpp"
#include "support/text.hpp"

namespace sqlscout::schema_index {
namespace {

bool is_plain_name_byte(char c) { return is_ascii_letter(c) || is_ascii_digit(c) || c == '_' || c == '$'; }

std::size_t size_of_letters(std::string_view text) {
  std::string_view rest = text;
  while (!rest.empty()) {
    std::string_view next = rest;
    const char32_t character = take_character(next);
    if (!is_plain_name_byte(rest.front()) && u_isalnum(static_cast<UChar32>(character)) == 0) break;
    rest = next;
  }
  return text.size() - rest.size();
}

// As in "e.g", "v1.2", "orders.csv" and "example.com".
bool is_ordinary_ending(const std::string& part) {
  constexpr std::string_view endings =
      " md sql csv tsv json yaml yml toml xml txt xls xlsx docx pdf html png jpg py js ts go sh java php com org net "
      "io "
      "cn dev ";
  return part.size() == 1 || is_ascii_digit(part.front()) || endings.contains(fmt::format(" {} ", part));
}

}  // namespace

CatalogNames::CatalogNames(const sql::Catalog& catalog, const sql::Policy& policy,
                           std::span<const std::string> databases)
    : catalog_(catalog), policy_(policy) {
  for (const std::string& database : databases) {
    const std::string name = to_lower(database);
    add_unusual(name);
    if (policy.shows_database(database)) {
      databases_.emplace(name, database);
    } else if (!sql::is_catalog_database(database)) {
      hidden_databases_.insert(name);
    }
  }
  for (const auto& table : catalog.tables()) {
    const std::string name = to_lower(table->id.name);
    tables_[name].push_back(table.get());
    add_unusual(name);
    if (!policy.shows(table->id)) continue;
    for (const sql::Column& column : table->columns) {
      const bool is_shown = !policy.has_column_rules() || policy.shows(table->id, column.name);
      const auto [word, is_new] = (is_shown ? known_ : hidden_columns_).insert(to_lower(column.name));
      if (is_new) add_unusual(*word);
      if (!is_shown) continue;
      for (const std::string& label : column.labels()) known_.insert(to_lower(label));
    }
  }
}

bool CatalogNames::shows(const sql::Table& table, const sql::Column& column) const {
  if (!table.is_view || !policy_.has_column_rules()) return policy_.shows(table.id, column.name);
  // A view's column is hidden with the columns behind it.
  const auto shown = visible(std::make_shared<sql::Table>(table), catalog_, policy_);
  return shown && shown->find_column(column.name) != nullptr;
}

void CatalogNames::add_unusual(const std::string& name) {
  if (name.size() < 2 || std::ranges::all_of(name, is_plain_name_byte)) return;
  unusual_.insert(name);
  unusual_sizes_[name.substr(0, 2)].insert(name.size());
}

std::size_t CatalogNames::part_size(std::string_view text, bool in_backticks) const {
  const std::size_t word =
      in_backticks ? size_of_letters(text)
                   : static_cast<std::size_t>(std::ranges::find_if_not(text, is_plain_name_byte) - text.begin());
  if (unusual_.empty()) return word;
  const auto sizes = unusual_sizes_.find(to_lower(utf8_prefix(text, 8)).substr(0, 2));
  if (sizes == unusual_sizes_.end()) return word;
  for (const std::size_t size : sizes->second) {
    if (size > text.size() || size < word) continue;
    const bool splits_word = size < text.size() && is_plain_name_byte(text[size - 1]) && is_plain_name_byte(text[size]);
    if (!splits_word && unusual_.contains(to_lower(text.substr(0, size)))) return size;
  }
  return word;
}

std::vector<WrittenName> CatalogNames::names_in(std::string_view text) const {
  std::vector<WrittenName> names;
  bool in_backticks = false;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t size = part_size(text.substr(at), in_backticks);
    if (size == 0) {
      in_backticks ^= text[at] == '`';
      std::string_view rest = text.substr(at);
      take_character(rest);
      at = text.size() - rest.size();
      continue;
    }
    const std::string_view gap = names.empty() ? "" : text.substr(names.back().end, at - names.back().end);
    if (gap != "." && gap != "`.`" && gap != "`." && gap != ".`") {
      names.push_back({.begin = at, .in_backticks = in_backticks});
    }
    WrittenName& name = names.back();
    name.parts.push_back(to_lower(text.substr(at, size)));
    name.end = at += size;
    name.fills_backticks = name.in_backticks && text[name.begin - 1] == '`' && text.substr(at).starts_with('`');
  }
  return names;
}

std::vector<const sql::Table*> CatalogNames::tables_named(const std::string& name, std::string_view database,
                                                          const Surroundings& around) const {
  const auto found = tables_.find(name);
  if (found == tables_.end()) return {};
  const auto those_in = [&](std::string_view wanted) {
    std::vector<const sql::Table*> tables;
    std::ranges::copy_if(found->second, std::back_inserter(tables),
                         [&](const sql::Table* table) { return equal_ignoring_case(table->id.database, wanted); });
    return tables;
  };
  if (!database.empty()) return those_in(database);
  for (const std::string& preferred : {around.database, policy_.default_database()}) {
    if (auto tables = those_in(preferred); !tables.empty()) return tables;
  }
  return found->second;
}

NameMeaning CatalogNames::as_tables(std::span<const sql::Table* const> tables) const {
  NameMeaning meaning{NameMeaning::Kind::hidden};
  for (const sql::Table* table : tables) {
    if (policy_.shows(table->id)) meaning.subjects.push_back({table->id, {}});
  }
  if (!meaning.subjects.empty()) meaning.kind = NameMeaning::Kind::found;
  return meaning;
}

NameMeaning CatalogNames::as_column(std::span<const sql::Table* const> tables, const std::string& name) const {
  NameMeaning meaning{NameMeaning::Kind::word};
  for (const sql::Table* table : tables) {
    const sql::Column* column = table->find_column(name);
    if (column == nullptr) continue;
    meaning.kind = NameMeaning::Kind::hidden;
    if (shows(*table, *column)) meaning.subjects.push_back({table->id, column->name});
  }
  if (!meaning.subjects.empty()) meaning.kind = NameMeaning::Kind::found;
  return meaning;
}

// A table that has gone stays hidden if the policy would hide it.
NameMeaning CatalogNames::as_absent(const std::string& table, std::string_view database) const {
  const auto would_show = [&](const auto& each) {
    return (database.empty() || each.first == database) && policy_.shows({each.second, table});
  };
  return {std::ranges::any_of(databases_, would_show) ? NameMeaning::Kind::missing : NameMeaning::Kind::hidden};
}

NameMeaning CatalogNames::of_bare(const std::string& name, const Surroundings& around, bool is_name) const {
  using enum NameMeaning::Kind;
  NameMeaning column = as_column(around.tables, name);
  const auto tables = tables_named(name, {}, around);
  if (column.kind == hidden) return column;
  if (!tables.empty()) {
    NameMeaning table = as_tables(tables);
    // "region" under a table that has such a column means the column.
    const bool is_own_name = std::ranges::find_first_of(tables, around.tables) != tables.end();
    return column.kind == found && !is_own_name ? column : table;
  }
  if (column.kind == found) return column;
  if (hidden_columns_.contains(name) && !known_.contains(name)) return {hidden};
  if (is_name && is_hidden_database(name)) return {hidden};
  if (!is_name || is_database(name)) return {};
  return around.tables.empty() ? as_absent(name, {}) : NameMeaning{missing};
}

NameMeaning CatalogNames::of_qualified(std::span<const std::string> parts, const Surroundings& around,
                                       bool is_name) const {
  using enum NameMeaning::Kind;
  const bool has_database = is_database(parts[0]) && (parts.size() > 2 || !tables_.contains(parts[0]) ||
                                                      !tables_named(parts[1], parts[0], around).empty());
  const std::string_view database = has_database ? std::string_view(parts[0]) : "";
  const std::span<const std::string> rest = parts.subspan(has_database ? 1 : 0);
  const auto tables = tables_named(rest[0], database, around);
  if (tables.empty()) {
    if (is_hidden_database(parts[0])) return {hidden};
    if (is_ordinary_ending(parts.back())) return {};
    if (has_database) return as_absent(rest[0], database);
    if (sql::is_catalog_database(parts[0])) return {};
    // The qualifier may be an alias.
    NameMeaning column = parts.size() == 2 ? as_column(around.tables, parts[1]) : NameMeaning{};
    if (column.kind == hidden || (column.kind == found && !parts[0].contains('_'))) return column;
    return is_name && parts[0].size() > 1 ? as_absent(parts[0], {}) : NameMeaning{};
  }
  NameMeaning table = as_tables(tables);
  if (rest.size() == 1 || table.kind == hidden) return table;
  NameMeaning column = as_column(tables, rest[1]);
  if (column.kind != word) return column;
  if (is_ordinary_ending(rest[1])) return table;
  table.kind = policy_.shows(table.subjects.front().table, rest[1]) ? missing : hidden;
  return table;
}

NameMeaning CatalogNames::meaning_of(const WrittenName& name, const Surroundings& around, bool is_name) const {
  if (name.parts.size() == 1) return of_bare(name.parts[0], around, is_name);
  NameMeaning meaning = of_qualified(name.parts, around, is_name);
  const auto is_hidden = [&](const std::string& part) {
    return of_bare(part, {}, false).kind == NameMeaning::Kind::hidden;
  };
  if (meaning.kind != NameMeaning::Kind::found && std::ranges::any_of(name.parts, is_hidden)) {
    return {NameMeaning::Kind::hidden};
  }
  return meaning;
}

}  // namespace sqlscout::schema_index
