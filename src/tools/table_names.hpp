// From a table's name as a model writes it to the table: `orders`, shop.orders, "v1.log".
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sql/catalog.hpp"
#include "tools/context.hpp"

namespace sqlscout::tools {

using TablePointer = std::shared_ptr<const sql::Table>;

// One name without the quotes or backticks around it.
std::string unquoted(std::string_view written);

// The tables that the caller may see, without their columns.
std::vector<TablePointer> listed_tables(Context& context, db::Freshness freshness = db::Freshness::usual);
void put_default_database_first(Context& context, std::span<TablePointer> tables);

// Null if the table is missing or hidden.
TablePointer find_table(Context& context, const sql::TableName& name);

struct FoundTables {
  std::vector<TablePointer> tables;  // As the caller may see them; each once, in the order asked for.
  std::vector<std::string> unknown;
};

// An entry may also be several names with commas between them.
FoundTables find_tables(Context& context, std::span<const std::string> written);

// A sentence with the real names nearest to an unknown one, or else with the way to find it.
std::string suggest_tables(Context& context, std::string_view unknown);

}  // namespace sqlscout::tools
