#include "tools/table_names.hpp"

#include <algorithm>

#include "schema_index/visible.hpp"
#include "sql/policy/exposure.hpp"
#include "sql/quote.hpp"
#include "support/text.hpp"

namespace sqlscout::tools {
namespace {

constexpr std::size_t most_names = 100;
constexpr std::size_t longest_written_name = 1024;  // Two names of 64 characters, with room for their quotes.

bool is_quote(char c) { return c == '`' || c == '"' || c == '\''; }

// Where `separator` stands outside quotes. A quote opens only at the start of a name, so O'Brien has none.
std::vector<std::size_t> bare_positions(std::string_view text, char separator) {
  std::vector<std::size_t> positions;
  char open = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (open != 0) {
      if (text[i] == open) open = 0;
    } else if (text[i] == separator) {
      positions.push_back(i);
    } else if (is_quote(text[i]) && (i == 0 || std::string_view{" ,.`"}.contains(text[i - 1]))) {
      open = text[i];
    }
  }
  return positions;
}

// The tables in scope that `written` could mean, likeliest first. Their database is empty where none is known.
std::vector<sql::TableName> readings_of(std::string_view written, const sql::Policy& policy) {
  std::vector<sql::TableName> readings;
  if (written.size() > longest_written_name) return readings;
  const auto add_qualified = [&](std::string_view text) {
    for (const std::size_t dot : bare_positions(text, '.')) {
      readings.push_back({unquoted(text.substr(0, dot)), unquoted(text.substr(dot + 1))});
    }
  };
  add_qualified(written);
  const std::string bare = unquoted(written);
  readings.push_back({policy.default_database(), bare});
  if (bare != written) {
    add_qualified(bare);  // `shop.orders`
    readings.push_back({policy.default_database(), std::string(written)});
  }
  return readings;
}

TablePointer visible_in(const sql::Catalog& catalog, const sql::TableName& name, const sql::Policy& policy) {
  const auto found = std::ranges::find(catalog.tables(), catalog.find(name), &TablePointer::get);
  return found == catalog.tables().end() ? nullptr : schema_index::visible(*found, catalog, policy);
}

// One entry for each of `written`, null where no reading of it is a table.
std::vector<TablePointer> look_up(Context& context, std::span<const std::string> written, db::Freshness freshness) {
  const sql::Policy& policy = context.policy();
  std::vector<std::vector<sql::TableName>> readings;
  std::vector<sql::TableName> all;
  for (const std::string& name : written) {
    std::ranges::copy_if(readings.emplace_back(readings_of(name, policy)), std::back_inserter(all),
                         [&](const sql::TableName& id) { return !id.database.empty() && policy.shows(id); });
  }
  const sql::Catalog catalog = context.schema().tables(all, freshness, context.deadline());
  std::vector<TablePointer> tables(written.size());
  for (std::size_t i = 0; i < written.size(); ++i) {
    for (const sql::TableName& reading : readings[i]) {
      if (!tables[i]) tables[i] = visible_in(catalog, reading, policy);
    }
  }
  return tables;
}

// The only table that has this name in another letter case, or in a database that the caller did not name.
TablePointer only_namesake(Context& context, std::string_view written) {
  const std::vector<sql::TableName> readings = readings_of(written, context.policy());
  const std::string bare = unquoted(written);
  std::vector<TablePointer> namesakes = listed_tables(context);
  std::erase_if(namesakes, [&](const TablePointer& table) {
    const auto is_read_as = [&](const sql::TableName& id) {
      return equal_ignoring_case(id.name, table->id.name) && equal_ignoring_case(id.database, table->id.database);
    };
    return !equal_ignoring_case(bare, table->id.name) && std::ranges::none_of(readings, is_read_as);
  });
  return namesakes.size() == 1 ? find_table(context, namesakes.front()->id) : nullptr;
}

// This reads the views' definitions, so it is done only where tables were left out by name and the views are few.
void leave_out_views_beyond_scope(Context& context, std::vector<TablePointer>& tables) {
  constexpr std::size_t most_views = 200;
  if (context.source().settings().policy.tables.empty()) return;
  std::vector<sql::TableName> views;
  for (const TablePointer& table : tables) {
    if (table->is_view) views.push_back(table->id);
  }
  if (views.size() > most_views) return;
  const sql::Catalog catalog = context.schema().tables(views, db::Freshness::usual, context.deadline());
  std::erase_if(tables, [&](const TablePointer& table) {
    const sql::Table* view = table->is_view ? catalog.find(table->id) : nullptr;
    return view != nullptr && sql::reads_out_of_scope(*view, catalog, context.policy());
  });
}

// Chinese commas become plain ones, three for one, so that every byte keeps its position.
std::string with_plain_commas(std::string text) {
  for (const std::string_view comma : {"，", "、"}) {
    for (auto at = text.find(comma); at != std::string::npos; at = text.find(comma, at)) {
      text.replace(at, comma.size(), ",,,");
    }
  }
  return text;
}

std::vector<std::string> split_lists(Context& context, std::span<const std::string> written) {
  std::vector<std::string> names;
  for (const std::string& entry : written) {
    const std::string list = with_plain_commas(entry);
    std::vector<std::size_t> ends = bare_positions(list, ',');
    // A comma is also legal inside a name.
    if (!ends.empty() && look_up(context, {&entry, 1}, db::Freshness::usual).front()) ends.clear();
    ends.push_back(entry.size());
    std::size_t start = 0;
    for (const std::size_t end : ends) {
      // Inside a name the commas stay as they were written.
      const std::string_view part = trim(std::string_view(list).substr(start, end - start));
      if (!part.empty())
        names.push_back(entry.substr(static_cast<std::size_t>(part.data() - list.data()), part.size()));
      start = end + 1;
    }
    if (names.size() > most_names) {
      fail(ErrorKind::invalid_argument, "Name at most {} tables in one call.", most_names);
    }
  }
  if (names.empty()) fail(ErrorKind::invalid_argument, "Name at least one table.");
  return names;
}

}  // namespace

std::string unquoted(std::string_view written) {
  written = trim(written);
  if (written.size() < 2 || !is_quote(written.front()) || written.back() != written.front()) {
    return std::string(written);
  }
  std::string name;
  for (std::size_t i = 1; i + 1 < written.size(); ++i) {
    name += written[i];
    if (written[i] == written.front() && written[i + 1] == written[i]) ++i;
  }
  return name;
}

std::vector<TablePointer> listed_tables(Context& context, db::Freshness freshness) {
  const sql::Policy& policy = context.policy();
  const std::shared_ptr<const db::Listing> listing = context.schema().listing(freshness, context.deadline());
  const sql::Catalog no_columns;
  std::vector<TablePointer> tables;
  for (const sql::Table& table : listing->tables) {
    if (auto shown = schema_index::visible({listing, &table}, no_columns, policy)) tables.push_back(std::move(shown));
  }
  leave_out_views_beyond_scope(context, tables);
  return tables;
}

void put_default_database_first(Context& context, std::span<TablePointer> tables) {
  const std::string& database = context.policy().default_database();
  std::ranges::stable_partition(tables, [&](const TablePointer& table) { return table->id.database == database; });
}

TablePointer find_table(Context& context, const sql::TableName& name) {
  const sql::Policy& policy = context.policy();
  for (const db::Freshness freshness : {db::Freshness::usual, db::Freshness::reload}) {
    const sql::Catalog catalog = context.schema().tables({&name, 1}, freshness, context.deadline());
    if (TablePointer table = visible_in(catalog, name, policy)) return table;
  }
  return nullptr;
}

FoundTables find_tables(Context& context, std::span<const std::string> written) {
  const std::vector<std::string> names = split_lists(context, written);
  std::vector<TablePointer> tables = look_up(context, names, db::Freshness::usual);
  if (std::ranges::count(tables, nullptr) > 0) tables = look_up(context, names, db::Freshness::reload);
  FoundTables found;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const TablePointer table = tables[i] ? tables[i] : only_namesake(context, names[i]);
    if (!table) {
      found.unknown.push_back(names[i]);
    } else if (std::ranges::none_of(found.tables, [&](const TablePointer& other) { return other->id == table->id; })) {
      found.tables.push_back(table);
    }
  }
  return found;
}

std::string suggest_tables(Context& context, std::string_view unknown) {
  constexpr std::size_t most_suggestions = 5;
  std::vector<TablePointer> tables = listed_tables(context);
  put_default_database_first(context, tables);
  std::vector<std::string> names;
  names.reserve(tables.size());
  for (const TablePointer& table : tables) names.push_back(table->id.name);
  std::vector<std::string> nearest = nearest_names(unknown, names);
  if (nearest.empty()) nearest = nearest_names(unknown.substr(unknown.rfind('.') + 1), names);

  std::vector<std::string> suggestions;
  for (const std::string& name : nearest) {
    for (const TablePointer& table : tables) {
      if (table->id.name != name || suggestions.size() == most_suggestions) continue;
      suggestions.push_back(sql::display_name(table->id, context.policy().default_database()));
    }
  }
  if (suggestions.empty()) return "Find it with search_schema_docs or list_tables.";
  return fmt::format("Nearest: {}.", join(suggestions, ", "));
}

}  // namespace sqlscout::tools
