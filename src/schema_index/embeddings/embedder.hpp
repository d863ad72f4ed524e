// Turns text into vectors, with the model that SQLSCOUT_SEARCH_MODEL names. Any thread may call an embedder.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "support/deadline.hpp"
#include "support/settings.hpp"

namespace sqlscout::schema_index {

// One vector of unit length for each text, end to end.
struct Vectors {
  std::size_t width = 0;
  std::vector<float> values;

  [[nodiscard]] std::span<const float> operator[](std::size_t text) const {
    return std::span(values).subspan(text * width, width);
  }
  // Fails if its width is not that of the others.
  void append(std::span<const float> vector);
};

class Embedder {
 public:
  virtual ~Embedder() = default;

  // For the schema's texts, which are cached on disk by content. A question never waits long behind them.
  virtual Vectors embed_schema(std::span<const std::string> texts, const std::stop_token& stop) = 0;
  // For a question and its words, which are never stored.
  virtual Vectors embed_question(std::span<const std::string> texts, const Deadline& deadline) = 0;
};

// Downloads the model if need be, so call it in the background. `report` gets a line on each step of progress.
std::unique_ptr<Embedder> open_embedder(const SearchSettings& settings, const std::stop_token& stop,
                                        const std::function<void(const std::string&)>& report);

// Each document's relevance to the question, from the rerank endpoint.
std::vector<float> rerank(const SearchSettings& settings, const std::string& question,
                          std::span<const std::string> documents, const Deadline& deadline);

}  // namespace sqlscout::schema_index
