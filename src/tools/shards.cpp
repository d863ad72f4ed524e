#include "tools/shards.hpp"

#include <algorithm>
#include <array>

#include "schema_index/families.hpp"
#include "sql/quote.hpp"
#include "support/text.hpp"

namespace sqlscout::tools {

std::string shard_list(std::span<const std::string> names) {
  constexpr std::size_t at_each_end = 12;
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const bool is_shown = i < at_each_end || i + at_each_end >= names.size();
    if (is_shown || i == at_each_end) shown.push_back(is_shown ? sql::display_name(names[i]) : "...");
  }
  return join(shown, ", ");
}

void mention_other_shards(Context& context, Reply& reply, std::span<const sql::TableName> tables) {
  for (const sql::TableName& table : tables) {
    const std::string_view stem = schema_index::shard_stem(table.name);
    const auto is_sibling = [&](const sql::TableName& other) {
      return other.database == table.database && other.name != table.name && other.name.starts_with(stem) &&
             schema_index::shard_stem(other.name) == stem;
    };
    if (stem.empty() || std::ranges::any_of(tables, is_sibling)) continue;
    std::vector<std::string> names;
    const auto listing = context.schema().listing(db::Freshness::usual, context.deadline());
    for (const sql::Table& other : listing->tables) {
      if (is_sibling(other.id) && context.policy().shows(other.id)) names.push_back(other.id.name);
    }
    if (names.empty()) continue;
    // Numbered names are not enough: table1 and table2 may have nothing in common.
    const std::array<sql::TableName, 2> pair{table, {table.database, names.back()}};
    const sql::Catalog both = context.schema().tables(pair, db::Freshness::usual, context.deadline());
    if (both.find(pair[0]) == nullptr || both.find(pair[1]) == nullptr ||
        !schema_index::have_same_columns(*both.find(pair[0]), *both.find(pair[1])))
      continue;
    reply.notice(fmt::format(
        "{} is one shard, and this aggregate leaves out the others: {}. To cover them, aggregate over a UNION ALL.",
        sql::display_name(table.name), shard_list(names)));
  }
}

}  // namespace sqlscout::tools
