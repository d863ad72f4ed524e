// The words that MySQL and MariaDB give a meaning, all in upper case.
#pragma once

#include <string_view>
#include <unordered_set>

#include "sql/syntax/token.hpp"

namespace sqlscout::sql {

// Calls `visit` with each word of a list that is written with spaces between the words.
template <class Visit>
void for_each_word(std::string_view words, Visit visit) {
  while (!words.empty()) {
    const std::string_view word = words.substr(0, words.find(' '));
    visit(word);
    words.remove_prefix(std::min(word.size() + 1, words.size()));
  }
}

// Keeps views of `words`, so that must be a literal.
class WordSet {
 public:
  explicit WordSet(std::string_view words) {
    for_each_word(words, [&](std::string_view word) { words_.insert(word); });
  }
  [[nodiscard]] bool contains(std::string_view word) const { return words_.contains(word); }

 private:
  std::unordered_set<std::string_view> words_;
};

// The servers drop blanks and control characters from the start of a select item's name.
std::string_view as_item_name(std::string_view text);

Reserved where_reserved(std::string_view word);
bool is_charset_introducer(std::string_view word);
bool is_interval_unit(std::string_view word);

}  // namespace sqlscout::sql
