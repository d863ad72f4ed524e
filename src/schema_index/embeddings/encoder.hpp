// BERT's forward pass. Immutable once built, so any thread may run it.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "schema_index/embeddings/weights.hpp"
#include "support/deadline.hpp"

namespace sqlscout::schema_index {

struct EncoderShape {
  std::size_t vocabulary = 0;
  std::size_t positions = 0;
  std::size_t token_types = 0;
  std::size_t width = 0;
  std::size_t inner_width = 0;
  std::size_t heads = 0;
  std::size_t layers = 0;
  float epsilon = 0;
};

class Encoder {
 public:
  Encoder(const EncoderShape& shape, const std::string& weights_path);

  [[nodiscard]] const EncoderShape& shape() const { return shape_; }
  // A row for each token. The texts lie end to end, with no padding, and each attends only to itself.
  [[nodiscard]] std::vector<float> run(std::span<const std::vector<int>> texts, const Deadline& deadline) const;

 private:
  struct Affine {
    std::span<const float> weight;
    std::span<const float> bias;
  };
  struct Layer {
    Affine query, key, value, attention_output, attention_norm, expand, contract, output_norm;
  };
  struct Activations;

  [[nodiscard]] std::vector<float> look_up(std::span<const std::vector<int>> texts) const;
  void attend(const Layer& layer, std::span<const std::vector<int>> texts, Activations& state) const;
  void feed_forward(const Layer& layer, Activations& state) const;
  void normalise(std::span<float> rows, const Affine& norm) const;

  EncoderShape shape_;
  Weights weights_;
  std::span<const float> tokens_, positions_, token_types_;
  Affine input_norm_;
  std::vector<Layer> layers_;
};

}  // namespace sqlscout::schema_index
