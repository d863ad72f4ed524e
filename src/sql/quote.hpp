// Turns names and text into SQL, for a session pinned to utf8mb4 with backslash escapes on.
#pragma once

#include <string>
#include <string_view>

#include "sql/catalog.hpp"

namespace sqlscout::sql {

void append_quoted_name(std::string& out, std::string_view name);
std::string quote_name(std::string_view name);
std::string quote_name(const TableName& table);
std::string quote_string(std::string_view text);

// A name as a model should write it: bare where that is legal, else in backticks.
std::string display_name(std::string_view name);
// The same for a table, without its database where that is the default one.
std::string display_name(const TableName& table, std::string_view default_database);

}  // namespace sqlscout::sql
