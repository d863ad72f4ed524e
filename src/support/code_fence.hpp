// SQL as models write it in Markdown.
#pragma once

#include <optional>
#include <string_view>

namespace sqlscout {

// What follows the name of a SQL dialect at the start of a fenced block. Nothing if the block starts otherwise.
std::optional<std::string_view> after_sql_label(std::string_view block);

// The SQL inside a fence that starts `text`, less a remark after it. Any other text is returned as it is.
std::string_view without_code_fence(std::string_view text);

}  // namespace sqlscout
