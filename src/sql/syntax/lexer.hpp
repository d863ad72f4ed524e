// Splits SQL as a session pinned by db/ does: utf8mb4, backslash escapes, double quotes around strings.
// Where MySQL and MariaDB disagree, or one has a known oddity, the text is refused.
#pragma once

#include <string_view>

#include "sql/syntax/tree.hpp"

namespace sqlscout::sql {

inline constexpr std::size_t max_sql_bytes = std::size_t{4} << 20;
inline constexpr std::size_t max_tokens = 1'000'000;

// Fills in syntax.text and syntax.tokens, which close with a token of kind `end`.
void tokenize(std::string_view text, Syntax& syntax);

// What a name or a string stands for, without its quotes and escapes.
std::string_view value_of(const Token& token, Arena& arena);

// A sentence on the first full-width or typographic character in `text`; empty if it has none.
std::string advice_on_lookalikes(std::string_view text);

}  // namespace sqlscout::sql
