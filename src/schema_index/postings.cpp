#include "schema_index/postings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <utility>

#include "schema_index/words.hpp"

namespace sqlscout::schema_index {
namespace {

constexpr std::size_t field_count = 5;
using PerField = std::array<float, field_count>;

constexpr PerField field_weights{6, 3, 1.5F, 1, 1};
// BM25's b: how much a long field weakens each of its words.
constexpr PerField length_effects{0.75F, 0.5F, 0.5F, 0.5F, 0.3F};
// BM25's k1: the weight at which a term earns half of what it can.
constexpr float half_saturation = 3;

class PostingsBuilder {
 public:
  void read(const sql::Table& table) {
    Document& document = documents_.emplace_back();
    read(document, Field::name, table.id.name);
    read(document, Field::comment, table.comment);
    for (const sql::Column& column : table.columns) {
      read(document, Field::column, column.name);
      read(document, Field::column_comment, column.comment);
      for (const std::string& label : column.labels()) read(document, Field::label, label);
    }
  }

  Postings finish() {
    const PerField averages = average_lengths();
    for (std::uint32_t table = 0; table < documents_.size(); ++table) add_weights(table, averages);
    const auto tables = static_cast<float>(documents_.size());
    for (auto& [term, list] : postings_) {
      const auto having = static_cast<float>(list.size());
      // With a floor, or a word that every table has in some column could not find the table named after it.
      const float rarity = std::max(0.3F, std::log(1 + (tables - having + 0.5F) / (having + 0.5F)));
      for (Posting& posting : list) posting.score = rarity * posting.score / (posting.score + half_saturation);
      list.shrink_to_fit();
    }
    return std::move(postings_);
  }

 private:
  // For each field, the number in lists_ of each of its words.
  using Document = std::array<std::vector<std::uint32_t>, field_count>;

  void read(Document& document, Field field, std::string_view text) {
    split_words(text, words_);
    for (const Word& word : words_) {
      // Schemas repeat their words, and stemming is the costly part.
      const auto [known, is_new] = numbers_.try_emplace(std::string(word.text), lists_.size());
      if (is_new) lists_.push_back(&postings_[stemmer_.term_of(word.text)]);
      document.at(std::to_underlying(field)).push_back(known->second);
    }
  }

  // Among the tables that have the field, so that a rare comment does not count as a long one.
  [[nodiscard]] PerField average_lengths() const {
    PerField averages{};
    for (std::size_t field = 0; field < field_count; ++field) {
      std::size_t words = 0;
      std::size_t having = 0;
      for (const Document& document : documents_) {
        words += document.at(field).size();
        having += document.at(field).empty() ? 0 : 1;
      }
      averages.at(field) = having == 0 ? 1 : static_cast<float>(words) / static_cast<float>(having);
    }
    return averages;
  }

  void add_weights(std::uint32_t table, const PerField& averages) {
    for (std::size_t field = 0; field < field_count; ++field) {
      const std::vector<std::uint32_t>& words = documents_[table].at(field);
      const float length = static_cast<float>(words.size()) / averages.at(field);
      const float weight = field_weights.at(field) / std::lerp(1.0F, length, length_effects.at(field));
      for (const std::uint32_t word : words) {
        std::vector<Posting>& list = *lists_[word];
        if (list.empty() || list.back().table != table) list.push_back({table, 0, static_cast<Field>(field)});
        list.back().score += weight;
      }
    }
  }

  Stemmer stemmer_;
  std::vector<Word> words_;
  std::unordered_map<std::string, std::uint32_t> numbers_;  // Of words as they are written.
  std::vector<std::vector<Posting>*> lists_;
  std::vector<Document> documents_;
  Postings postings_;
};

}  // namespace

Postings build_postings(std::span<const std::shared_ptr<const sql::Table>> tables) {
  PostingsBuilder builder;
  for (const auto& table : tables) builder.read(*table);
  return builder.finish();
}

}  // namespace sqlscout::schema_index
