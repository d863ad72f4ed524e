// What is never volunteered, whatever the policy would let a query read: people's names and contacts, free text, and
// anything that may be a secret. In doubt it withholds, since a missing list costs only a query.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sql/policy.hpp"

namespace sqlscout::tools::values {

inline constexpr std::size_t longest_value = 80;  // In characters.

// Whether the policy lets a caller read the column as it is.
bool is_readable(const sql::Table& table, const sql::Column& column, const sql::Policy& policy);

// The columns that may be read, by their types, names and comments.
std::vector<const sql::Column*> columns_to_profile(const sql::Table& table, const sql::Policy& policy);

// Whether a value is prose, or looks like a contact, an identifier or a secret.
bool must_withhold(std::string_view value);

bool look_like_people(std::span<const std::string> values);

}  // namespace sqlscout::tools::values
