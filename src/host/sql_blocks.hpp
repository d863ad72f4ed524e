// SQL in a model's prose, which is how a model without tool calls asks for a query.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sqlscout::host {

struct Prose {
  std::vector<std::string> queries;  // In their order.
  std::string words;                 // All the rest.
};

// Finds blocks fenced as SQL, unmarked blocks that start like a query, and a reply that is nothing but a query.
// A fence that is never closed counts only if the text is whole, since half a query may still run.
Prose split_prose(std::string_view text, bool cut_short);

// Whether two queries differ only in layout, letter case outside strings, backticks and a last semicolon.
bool same_query(std::string_view left, std::string_view right);

// Whether they differ only in layout and a last semicolon.
bool same_words(std::string_view left, std::string_view right);

bool is_name_byte(char c);
// Whether `name` stands in `sql` as a whole word, in any letter case.
bool mentions_name(std::string_view sql, std::string_view name);

}  // namespace sqlscout::host
