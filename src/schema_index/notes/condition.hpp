#pragma once

#include <string>
#include <string_view>

namespace sqlscout::schema_index {

// The SQL in what follows "Usual filter:". Backticks there may be Markdown's or MySQL's, and a remark may follow, so
// this is the first reading that parses. If none does, it is the likeliest.
std::string condition_in(std::string_view written);

}  // namespace sqlscout::schema_index
