#include "schema_index/meanings.hpp"

#include <hnswlib/hnswlib.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "schema_index/weights.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sqlscout::schema_index {
namespace {

// "orderItems_2" gives "order items".
std::string name_in_words(std::string_view name) {
  if (!std::ranges::all_of(name, is_ascii)) return std::string(name);
  std::vector<Word> words;
  split_words(name, words);
  std::string text;
  for (const Word& word : words) {
    if (!is_ascii_digit(word.text.front())) text.append(text.empty() ? "" : " ").append(to_lower(word.text));
  }
  return text;
}

constexpr std::size_t most_near_words = 16;

// Words that the model does not know all lie close together, and close to any other unknown word. So a cosine counts
// only as far as it stands out from those around both words.
float crowding_of(std::span<const std::pair<std::size_t, float>> nearest) {
  constexpr std::size_t close_relatives = 4;
  float sum = 0;
  for (std::size_t i = close_relatives; i < nearest.size(); ++i) sum += nearest[i].second;
  return std::max(0.0F, sum) / (most_near_words - close_relatives);
}

bool is_worth_embedding(std::string_view word) {
  return word.size() > 2 && !is_ascii_digit(word.front()) && !is_function_word(word);
}

// Chinese by the dictionary's words, since a model makes little of the pairs that the postings have.
std::set<std::string> words_to_embed(const Index& index) {
  std::set<std::string> words;
  for (const Term& term : index.postings().terms()) {
    if (!has_ideograph(term.spelling)) words.insert(term.spelling);
  }
  std::set<std::string_view> seen;
  const auto add_chinese = [&](std::string_view text) {
    if (!has_ideograph(text) || !seen.insert(text).second) return;
    for (const std::string_view word : chinese_words(text)) words.emplace(word);
  };
  for (const Family& family : index.families()) {
    add_chinese(family.name);
    add_chinese(family.usual()->comment);
    for (const sql::Column& column : family.usual()->columns) {
      add_chinese(column.name);
      add_chinese(column.comment);
    }
  }
  std::erase_if(words, [](const std::string& word) { return !is_worth_embedding(word); });
  return words;
}

}  // namespace

// Vectors less their mean: what all of a schema's texts have in common says nothing about any of them.
class Meanings::Space {
 public:
  Space(const Vectors& vectors, std::size_t count, const std::stop_token& stop)
      : metric_(vectors.width), graph_(&metric_, std::max<std::size_t>(count, 1), 16, 64), mean_(vectors.width) {
    // In a small schema the mean is mostly its subject, so less of it is taken.
    constexpr float prior_count = 20;
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t j = 0; j < vectors.width; ++j)
        mean_[j] += vectors[i][j] / (static_cast<float>(count) + prior_count);
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (stop.stop_requested()) fail(ErrorKind::cancelled, "Indexing was stopped.");
      graph_.addPoint(centred(vectors[i]).data(), i);
    }
    graph_.setEf(64);
  }

  [[nodiscard]] std::vector<float> centred(std::span<const float> vector) const {
    if (vector.size() != mean_.size()) fail(ErrorKind::model, "The search model's vectors have changed their length.");
    std::vector<float> result(vector.size());
    std::ranges::transform(vector, mean_, result.begin(), std::minus());
    const float length = std::sqrt(std::inner_product(result.begin(), result.end(), result.begin(), 1e-12F));
    for (float& value : result) value /= length;
    return result;
  }

  [[nodiscard]] std::vector<float> stored(std::size_t position) { return graph_.getDataByLabel<float>(position); }

  // Positions and cosines, nearest first.
  [[nodiscard]] std::vector<std::pair<std::size_t, float>> nearest(std::span<const float> vector,
                                                                   std::size_t count) const {
    std::vector<std::pair<std::size_t, float>> found;
    for (const auto& [distance, position] : graph_.searchKnnCloserFirst(vector.data(), count))
      found.emplace_back(position, 1 - distance);
    return found;
  }

 private:
  hnswlib::InnerProductSpace metric_;
  hnswlib::HierarchicalNSW<float> graph_;
  std::vector<float> mean_;
};

std::string table_in_words(const sql::Table& table, std::string_view name) {
  constexpr std::size_t longest = 400;
  std::string text = fmt::format("{}: {}. ", name_in_words(table.id.database), name_in_words(name));
  if (!table.comment.empty()) text += table.comment + ". ";
  for (const sql::Column& column : table.columns) {
    if (text.size() > longest) break;
    // A Chinese comment is the column's real name.
    text +=
        (has_ideograph(column.comment) ? std::string(utf8_prefix(column.comment, 24)) : name_in_words(column.name)) +
        ", ";
  }
  return std::string(utf8_prefix(text, longest));
}

Meanings::Meanings(const Index& index, Embedder& embedder, const std::stop_token& stop) : index_(index) {
  std::vector<std::string> texts;
  Stemmer stemmer;
  std::vector<Word> parts;
  for (const std::string& word : words_to_embed(index)) {
    split_words(word, parts);
    std::vector<const Term*> terms;
    for (const Word& part : parts) {
      const Term* term = index.postings().find(stemmer.term_of(part.text));
      if (term != nullptr && (parts.size() == 1 || !part.is_lone_character)) terms.push_back(term);
    }
    positions_.emplace(word, texts.size());
    terms_.push_back(std::move(terms));
    texts.push_back(word);
  }
  if (texts.empty()) return;
  words_ = std::make_unique<Space>(embedder.embed_schema(texts, stop), texts.size(), stop);
  for (std::size_t word = 0; word < texts.size(); ++word)
    crowding_.push_back(crowding_of(words_->nearest(words_->stored(word), most_near_words)));
  texts.clear();
  for (const Family& family : index.families()) texts.push_back(table_in_words(*family.usual(), family.name));
  tables_ = std::make_unique<Space>(embedder.embed_schema(texts, stop), texts.size(), stop);
}

Meanings::~Meanings() = default;

void Meanings::interpret(Question& question, Embedder& embedder, const Deadline& deadline) const {
  constexpr std::size_t most_new_words = 16;
  constexpr std::size_t most_chinese_words = 96;
  constexpr std::size_t most_remembered_words = 2000;
  constexpr std::size_t most_near_tables = 64;
  if (!tables_) return;
  std::vector<Clue>& clues = question.clues;
  const auto is_exact = [](const Clue& clue) {
    return clue.weight == 1 && !clue.readings.empty() && clue.readings.front().likeness == 1;
  };
  if (std::ranges::count_if(clues, is_exact) >= weights::enough_words) return;
  const std::size_t most_clues = clues.size() + most_chinese_words;
  for (const std::string_view word : chinese_words(question.text)) {
    if (clues.size() >= most_clues) break;
    // A word that the schema has needs no translation.
    const auto is_found = [&](const Clue& clue) {
      return !clue.readings.empty() && clue.readings.front().likeness == 1 && word.starts_with(clue.word) &&
             (clue.word == word || count_characters(clue.word) > 1);
    };
    if (std::ranges::any_of(clues, is_found)) continue;
    std::erase_if(clues, [&](const Clue& clue) { return clue.word == word; });
    clues.push_back({std::string(word),
                     weight_of(word) * (count_characters(word) == 1 ? weights::lone_dictionary_word : 1),
                     {},
                     true});
  }
  std::vector<std::string> texts{question.text};
  std::vector<Clue*> waiting;
  std::unique_lock lock(mutex_);
  for (Clue& clue : clues) {
    const std::string word = to_lower(clue.word);
    if (!is_worth_embedding(word) || word.contains(' ') || (has_ideograph(word) && !clue.is_dictionary_word)) continue;
    if (const auto known = positions_.find(word); known != positions_.end()) {
      add_near_words(clue, words_->stored(known->second));
    } else if (const auto asked = asked_words_.find(word); asked != asked_words_.end()) {
      add_near_words(clue, asked->second);
    } else if (waiting.size() < most_new_words && clue.weight > weights::proper_name) {
      texts.push_back(word);
      waiting.push_back(&clue);
    }
  }
  lock.unlock();
  const Vectors vectors = embedder.embed_question(texts, deadline);
  lock.lock();
  if (asked_words_.size() > most_remembered_words) asked_words_.clear();
  for (std::size_t i = 0; i < waiting.size(); ++i) {
    add_near_words(*waiting[i], asked_words_[texts[i + 1]] = words_->centred(vectors[i + 1]));
  }
  for (const auto& [family, cosine] : tables_->nearest(tables_->centred(vectors[0]), most_near_tables)) {
    question.near_tables.emplace_back(static_cast<std::uint32_t>(family), cosine);
  }
}

void Meanings::add_near_words(Clue& clue, std::span<const float> vector) const {
  const bool is_in_schema = !clue.readings.empty() && clue.readings.front().likeness == 1;
  const Postings& postings = index_.postings();
  float most_rarity = is_in_schema ? clue.readings.front().rarity : postings.rarity(1);
  const float trust = !is_in_schema && has_ideograph(clue.word) ? 1 : weights::synonym;
  const auto nearest = words_->nearest(vector, most_near_words);
  const float around = crowding_of(nearest);
  for (const auto& [word, cosine] : nearest) {
    const float margin = cosine - weights::schema_word_crowding * crowding_[word] -
                         weights::question_word_crowding * around - weights::least_word_margin;
    if (margin <= 0) continue;
    const float likeness = std::min(0.99F, trust * std::min(1.0F, margin / weights::full_word_margin));
    for (const Term* term : terms_[word]) {
      // A common word's odd variant is worth no more than the word.
      const float rarity = std::min(most_rarity, postings.rarity(term->postings.size()));
      if (cosine > weights::same_word_cosine) most_rarity = rarity;
      const auto known = std::ranges::find(clue.readings, term, &Reading::term);
      if (known == clue.readings.end()) {
        clue.readings.push_back({term, likeness, rarity});
      } else {
        known->likeness = std::max(known->likeness, likeness);
      }
    }
  }
}

}  // namespace sqlscout::schema_index
