#pragma once

#include <span>
#include <string>
#include <string_view>

namespace sqlscout::tools::values {

// Whether the server might find `literal` equal to one of `values`. Where collations differ, the answer is yes.
bool may_be_among(std::string_view literal, std::span<const std::string> values, std::string_view collation);

}  // namespace sqlscout::tools::values
