// The words of a question, each with the schema's terms that it may mean.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "schema_index/postings.hpp"

namespace sqlscout::schema_index {

struct Reading {
  const Term* term = nullptr;
  float likeness = 1;  // Exactly 1 only for the word itself.
  float rarity = 0;
};

struct Clue {
  std::string word;
  float weight = 1;  // Less for a lone Chinese character, and for a word such as "average" that says what to do.
  std::vector<Reading> readings;    // Empty when the schema has nothing like it.
  bool is_dictionary_word = false;  // Chinese, as opposed to any two characters.
};

// A word matches by its stem, inside a run-together name ("gasstations"), and by its abbreviations ("dept").
std::vector<Clue> clues_in(std::string_view question, const Postings& postings);

// The weight of a word in a question; 0 for one that only holds it together.
float weight_of(std::string_view word);

}  // namespace sqlscout::schema_index
