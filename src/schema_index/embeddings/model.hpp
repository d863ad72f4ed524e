// What makes vectors, here or on a server. Any thread may call a model.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "schema_index/embeddings/embedder.hpp"

namespace sqlscout::schema_index {

class EmbeddingModel {
 public:
  virtual ~EmbeddingModel() = default;

  // Differs whenever the same text may get another vector.
  [[nodiscard]] virtual std::string identity(const Deadline& deadline) = 0;
  virtual Vectors embed(std::span<const std::string> texts, const Deadline& deadline) = 0;
};

// A sentence-transformers model of the BERT kind, run in this process.
std::unique_ptr<EmbeddingModel> open_local_model(const std::string& folder);
// A model behind an OpenAI-compatible API.
std::unique_ptr<EmbeddingModel> open_remote_model(const std::string& name, const SearchSettings& settings);

}  // namespace sqlscout::schema_index
