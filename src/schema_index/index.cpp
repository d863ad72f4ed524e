#include "schema_index/index.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "schema_index/visible.hpp"
#include "schema_index/words.hpp"
#include "support/text.hpp"

namespace sqlscout::schema_index {
namespace {

constexpr float lone_character_weight = 0.3F;
constexpr float least_share_of_best = 0.1F;

// A word of the question that the schema has too.
struct Clue {
  Word word;
  const std::vector<Posting>* postings;
};

std::vector<Clue> clues_in(std::string_view question, const Postings& postings) {
  std::vector<Word> words;
  split_words(question, words);
  const auto is_empty_word = [](const Word& word) { return is_function_word(word.text); };
  if (!std::ranges::all_of(words, is_empty_word)) std::erase_if(words, is_empty_word);

  Stemmer stemmer;
  std::vector<Clue> clues;
  for (const Word& word : words) {
    const auto found = postings.find(stemmer.term_of(word.text));
    if (found != postings.end() && std::ranges::count(clues, &found->second, &Clue::postings) == 0) {
      clues.push_back({word, &found->second});
    }
  }
  return clues;
}

// Ties go to the earlier table, so that the same question always gets the same answer.
std::vector<std::uint32_t> best_tables(std::span<const float> scores, std::size_t limit) {
  const float least = scores.empty() ? 0 : least_share_of_best * std::ranges::max(scores);
  std::vector<std::uint32_t> tables;
  for (std::uint32_t table = 0; table < scores.size(); ++table) {
    if (scores[table] > least) tables.push_back(table);
  }
  const auto end = tables.begin() + static_cast<std::ptrdiff_t>(std::min(limit, tables.size()));
  std::ranges::partial_sort(tables, end, {}, [&](std::uint32_t table) { return std::pair(-scores[table], table); });
  tables.erase(end, tables.end());
  return tables;
}

std::string reasons_for(std::uint32_t table, std::span<const Clue> clues) {
  static constexpr std::array<std::string_view, 5> field_names{"name", "comment", "columns", "column comments",
                                                               "values"};
  constexpr std::size_t most_words = 8;
  std::array<std::vector<std::string>, field_names.size()> words;
  // Lone characters are named only where no whole word matched.
  bool found = false;
  for (const bool lone : {false, true}) {
    if (found) break;
    for (const Clue& clue : clues) {
      const auto posting = std::ranges::lower_bound(*clue.postings, table, {}, &Posting::table);
      if (clue.word.is_lone_character != lone || posting == clue.postings->end() || posting->table != table) continue;
      std::vector<std::string>& named = words.at(std::to_underlying(posting->field));
      if (named.size() < most_words) named.emplace_back(clue.word.text);
      found = true;
    }
  }
  std::vector<std::string> reasons;
  for (std::size_t field = 0; field < words.size(); ++field) {
    if (words.at(field).empty()) continue;
    reasons.push_back(std::string(field_names.at(field)) + ": " + join(words.at(field), ", "));
  }
  return join(reasons, "; ");
}

}  // namespace

Index::Index(const sql::Catalog& catalog, const sql::Policy& policy) {
  for (const auto& table : catalog.tables()) {
    auto shown = visible(table, catalog, policy);
    if (shown && shown->refusal.empty()) tables_.push_back(std::move(shown));
  }
  std::ranges::sort(tables_, {}, &sql::Table::id);
  postings_ = build_postings(tables_);
}

std::vector<Hit> Index::search(std::string_view question, std::size_t limit) const {
  const std::vector<Clue> clues = clues_in(question, postings_);
  std::vector<float> scores(tables_.size());
  for (const Clue& clue : clues) {
    const float weight = clue.word.is_lone_character ? lone_character_weight : 1;
    for (const Posting& posting : *clue.postings) scores[posting.table] += weight * posting.score;
  }
  std::vector<Hit> hits;
  for (const std::uint32_t table : best_tables(scores, limit)) {
    hits.push_back({tables_[table], reasons_for(table, clues)});
  }
  return hits;
}

}  // namespace sqlscout::schema_index
