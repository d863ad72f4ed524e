// The built-in functions and system variables that a query may use. A name is listed only for the servers that have it
// built in: anywhere else it would call a stored function.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sql/catalog.hpp"

namespace sqlscout::sql {

// Function names are in upper case.
bool is_allowed_function(std::string_view name, const Dialect& dialect);
std::vector<std::string> allowed_functions(const Dialect& dialect);
// MariaDB takes a geometry constructor with the wrong number of arguments for a stored function.
bool has_builtin_arity(std::string_view name, std::size_t arguments);
bool is_aggregate(std::string_view name);

// In lower case.
const std::vector<std::string>& allowed_variables();

}  // namespace sqlscout::sql
