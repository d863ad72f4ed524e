// An index's tables and words as vectors, so that synonyms and other languages match. Any thread may call it.
#pragma once

#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

#include "schema_index/embeddings/embedder.hpp"
#include "schema_index/index.hpp"

namespace sqlscout::schema_index {

class Meanings {
 public:
  // It points into `index`.
  Meanings(const Index& index, Embedder& embedder, const std::stop_token& stop);
  ~Meanings();

  // Adds the schema's nearest words to the question's clues, and the tables nearest to the whole of it.
  void interpret(Question& question, Embedder& embedder, const Deadline& deadline) const;

 private:
  class Space;

  void add_near_words(Clue& clue, std::span<const float> vector) const;

  const Index& index_;
  std::vector<std::vector<const Term*>> terms_;  // Of each word in words_.
  std::vector<float> crowding_;
  std::unordered_map<std::string, std::size_t> positions_;
  std::unique_ptr<Space> words_;
  std::unique_ptr<Space> tables_;
  // Questions repeat their words, and each costs the model a millisecond or two.
  mutable std::mutex mutex_;
  mutable std::unordered_map<std::string, std::vector<float>> asked_words_;
};

// A table in words, for a model to read: "shop: order items. Lines of an order. id, order id, quantity".
std::string table_in_words(const sql::Table& table, std::string_view name);

}  // namespace sqlscout::schema_index
