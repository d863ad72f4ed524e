// A table as compact DDL. Give these functions only what schema_index::visible returned.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "schema_index/joins.hpp"
#include "sql/catalog.hpp"

namespace sqlscout::tools {

// Whole lines. `incoming` are the foreign keys that point at the table.
std::string table_ddl(const sql::Table& table, std::span<const sql::ForeignKey> incoming,
                      std::string_view default_database);

// "~120 rows: its comment" or "view: its comment". It may hold control characters.
std::string table_summary(const sql::Table& table);

// "order_items.order_id = orders.id"
std::string join_condition(const sql::ForeignKey& key, std::string_view default_database);
// The same, marked where no foreign key declares it.
std::string join_condition(const schema_index::Join& join, std::string_view default_database);

}  // namespace sqlscout::tools
