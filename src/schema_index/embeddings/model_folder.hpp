// What the files of a sentence-transformers model say about it. A model that would be run wrongly is refused.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "schema_index/embeddings/encoder.hpp"
#include "schema_index/embeddings/tokenizer.hpp"

namespace sqlscout::schema_index {

struct ModelFolder {
  EncoderShape shape;
  std::string weights_path;
  std::unique_ptr<Tokenizer> tokenizer;
  std::size_t max_tokens = 0;
  bool pools_first_token = false;  // Otherwise a text's vector is the mean of its tokens'.
  std::string identity;            // Changes when a file does.
};

ModelFolder read_model_folder(const std::string& folder);

}  // namespace sqlscout::schema_index
