// Cuts names, comments and questions into words, and reduces each word to the term under which it is indexed:
//
//   "paidOrders_2024 Café 实收金额"  ->  paid Orders 2024 Café 实 实收 收 收金 金 金额 额
//                                    ->  paid order  2024 cafe 实 实收 收 收金 金 金额 额
//
// Chinese has no spaces, and a dictionary would miss a business's own words, so it goes by characters and pairs.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct sb_stemmer;

namespace sqlscout::schema_index {

struct Word {
  std::string_view text;           // Part of what was split.
  bool is_lone_character = false;  // One Chinese character, which says less than a word.
};

// Replaces the contents of `words`, whose memory is reused.
void split_words(std::string_view text, std::vector<Word>& words);

bool has_ideograph(std::string_view text);
// The Chinese words in `text`, by ICU's dictionary, without function words. They may overlap.
std::vector<std::string_view> chinese_words(std::string_view text);

// Whether a word only holds a question together: "the", "which", "的".
bool is_function_word(std::string_view word);

// Without case, width or accents.
std::string folded(std::string_view word);

// For one thread at a time.
class Stemmer {
 public:
  Stemmer();
  // The word without case, width, accents or English endings.
  std::string term_of(std::string_view word);

 private:
  std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> snowball_;
};

}  // namespace sqlscout::schema_index
