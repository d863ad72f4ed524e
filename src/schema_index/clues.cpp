#include "schema_index/clues.hpp"

#include <algorithm>
#include <utility>

#include "schema_index/weights.hpp"
#include "sql/syntax/words.hpp"
#include "support/text.hpp"

namespace sqlscout::schema_index {
namespace {

constexpr std::size_t most_clues = 96;
constexpr std::size_t shortest_part = 4;

void add_reading(Clue& clue, const Term& term, float likeness, float rarity) {
  if (std::ranges::count(clue.readings, &term, &Reading::term) == 0) clue.readings.push_back({&term, likeness, rarity});
}

void add_longer_names(Clue& clue, std::string_view stem, const Postings& postings, Stemmer& stemmer) {
  constexpr std::size_t most_names = 200;
  if (stem.ends_with('i')) stem.remove_suffix(1);  // Snowball writes "country" as "countri".
  if (stem.size() < shortest_part) return;
  auto found = postings.containing(stem);
  // What stands beside the word must be a word too: "nation" is not in "elimination".
  std::erase_if(found, [&](const auto& each) {
    const auto& [term, start] = each;
    const std::string& name = term->spelling;
    constexpr std::size_t shortest_word = 2;
    constexpr std::size_t long_word = 6;
    if (start == 0) return name.size() < stem.size() + shortest_word;
    return start < shortest_word ||
           (stem.size() <= long_word && postings.find(stemmer.term_of(name.substr(0, start))) == nullptr &&
            name.size() < 2 * long_word + 1);
  });
  if (found.size() > most_names) return;
  std::size_t having = clue.readings.empty() ? 0 : clue.readings.front().term->postings.size();
  for (const auto& [term, start] : found) having += term->postings.size();
  for (const auto& [term, start] : found) add_reading(clue, *term, 0.99F, postings.rarity(having));
}

// The word's start ("org"), or that with its last letter ("dept"), or its consonants ("prdct").
void add_abbreviations(Clue& clue, const std::string& word, const Postings& postings) {
  constexpr std::size_t shortest = 3;
  constexpr std::size_t longest_word = 64;  // As long as a name can be.
  if (word.size() < shortest + 2 || word.size() > longest_word) return;
  const float most = clue.readings.empty() ? postings.rarity(1) : clue.readings.front().rarity;
  const auto add = [&](const std::string& abbreviation) {
    const Term* term =
        abbreviation.size() < shortest || is_function_word(abbreviation) ? nullptr : postings.find(abbreviation);
    if (term != nullptr && term->spelling == abbreviation)
      add_reading(clue, *term, weights::abbreviation, std::min(most, postings.rarity(term->postings.size())));
  };
  const std::string_view singular(word.data(), word.size() - (word.ends_with('s') && !word.ends_with("ss") ? 1 : 0));
  for (std::size_t length = shortest; length + 2 <= singular.size(); ++length) {
    add(word.substr(0, length));
    add(word.substr(0, length) + singular.back());
  }
  std::string consonants(1, word.front());
  for (const char c : singular.substr(1)) {
    if (!std::string_view("aeiou").contains(c) && c != consonants.back()) consonants += c;
  }
  add(consonants);
}

// A capital inside a sentence marks a value more often than a table: "Ford Motor Company".
bool is_proper_name(std::string_view word, std::string_view question) {
  const auto at = static_cast<std::size_t>(word.data() - question.data());
  if (word.size() < 2 || at < 2 || ascii_lower(word[0]) == word[0] || ascii_lower(word[1]) != word[1]) return false;
  return !is_ascii_letter(question[at - 1]) && question[at - 1] != '_' &&
         !std::string_view(".?!:").contains(question[at - 2]);
}

}  // namespace

float weight_of(std::string_view word) {
  static const sql::WordSet operations(
      "above after also ascending average avg before below between biggest both bottom calculate compute count "
      "descending "
      "different display distinct either every except fewer fewest find first get give greater greatest highest "
      "include "
      "including information largest last least less list lowest many max maximum mean min minimum more most much no "
      "number only ordered other over per percentage please provide ratio retrieve return same show smallest sort "
      "sorted sum "
      "tell top total under unique without "
      "一共 总共 总数 数量 平均 最大 最小 最多 最少 最高 最低 列出 显示 查询 查找 找出 给出 返回 统计 排序 降序 升序 "
      "不同 超过 "
      "大于 小于 至少 信息");
  if (is_function_word(word)) return 0;
  return operations.contains(to_lower(word)) ? weights::operation_word : 1;
}

std::vector<Clue> clues_in(std::string_view question, const Postings& postings) {
  std::vector<Word> words;
  split_words(question, words);
  const bool has_content = std::ranges::any_of(words, [](const Word& word) { return weight_of(word.text) > 0; });
  Stemmer stemmer;
  std::vector<Clue> clues;
  std::vector<std::string> stems;
  const Word* last = nullptr;
  for (const Word& word : words) {
    if (clues.size() >= most_clues) break;
    Clue clue{std::string(word.text), has_content ? weight_of(word.text) : 1};
    if (word.is_lone_character || word.text.contains("的")) clue.weight *= weights::fragment;
    std::string stem = stemmer.term_of(word.text);
    // Nothing is left of a lone accent, or of the mark that follows an emoji.
    if (clue.weight == 0 || stem.empty()) continue;
    if (is_proper_name(word.text, question)) clue.weight *= weights::proper_name;
    if (const Word* before = std::exchange(last, &word); before != nullptr && is_ascii_letter(stem.front())) {
      Clue pair{std::string(before->text) + ' ' + clue.word, weights::word_pair};
      // Run together, two words may have another stem.
      for (const std::string& both :
           {stemmer.term_of(before->text) + stem, stemmer.term_of(std::string(before->text) + clue.word)}) {
        if (const Term* term = postings.find(both)) add_reading(pair, *term, 1, postings.rarity(term->postings.size()));
      }
      if (!pair.readings.empty() && std::ranges::count(clues, pair.word, &Clue::word) == 0)
        clues.push_back(std::move(pair));
    }
    if (std::ranges::count(stems, stem) > 0) continue;
    if (is_ascii_digit(stem.front())) clue.weight *= weights::number;
    if (const Term* term = postings.find(stem)) add_reading(clue, *term, 1, postings.rarity(term->postings.size()));
    if (is_ascii_letter(stem.front())) {
      add_longer_names(clue, stem, postings, stemmer);
      add_abbreviations(clue, to_lower(word.text), postings);
    }
    // Most pairs of Chinese characters are no word at all.
    if (clue.readings.empty() && !is_ascii(stem.front()) && !word.is_lone_character) continue;
    stems.push_back(std::move(stem));
    clues.push_back(std::move(clue));
  }
  return clues;
}

}  // namespace sqlscout::schema_index
