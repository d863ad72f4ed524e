#include "schema_index/embeddings/encoder.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "schema_index/embeddings/kernels.hpp"
#include "support/error.hpp"

namespace sqlscout::schema_index {
namespace {

// A linear layer without its bias. With `keep` at 1, the product is added to what `out` holds.
void apply_weight(std::span<const float> in, std::span<const float> weight, std::span<float> out, std::size_t rows,
                  float keep = 0) {
  const std::size_t in_width = in.size() / rows;
  const std::size_t out_width = out.size() / rows;
  kernels::multiply_transposed({in.data(), rows, in_width}, {weight.data(), out_width, in_width},
                               {out.data(), rows, out_width}, 1, keep);
}

}  // namespace

struct Encoder::Activations {
  std::size_t rows;
  std::vector<float> hidden, query, key, value, attended, inner, scores;
};

Encoder::Encoder(const EncoderShape& shape, const std::string& weights_path) : shape_(shape), weights_(weights_path) {
  const std::size_t width = shape.width;
  const auto affine = [&](const std::string& name, const std::vector<std::size_t>& extents) {
    return Affine{weights_.tensor(name + ".weight", extents), weights_.tensor(name + ".bias", {extents.front()})};
  };
  tokens_ = weights_.sparse_tensor("embeddings.word_embeddings.weight", {shape.vocabulary, width});
  positions_ = weights_.tensor("embeddings.position_embeddings.weight", {shape.positions, width});
  token_types_ = weights_.tensor("embeddings.token_type_embeddings.weight", {shape.token_types, width});
  input_norm_ = affine("embeddings.LayerNorm", {width});
  for (std::size_t i = 0; i < shape.layers; ++i) {
    const std::string layer = fmt::format("encoder.layer.{}.", i);
    layers_.push_back({.query = affine(layer + "attention.self.query", {width, width}),
                       .key = affine(layer + "attention.self.key", {width, width}),
                       .value = affine(layer + "attention.self.value", {width, width}),
                       .attention_output = affine(layer + "attention.output.dense", {width, width}),
                       .attention_norm = affine(layer + "attention.output.LayerNorm", {width}),
                       .expand = affine(layer + "intermediate.dense", {shape.inner_width, width}),
                       .contract = affine(layer + "output.dense", {width, shape.inner_width}),
                       .output_norm = affine(layer + "output.LayerNorm", {width})});
  }
}

std::vector<float> Encoder::run(std::span<const std::vector<int>> texts, const Deadline& deadline) const {
  Activations state{.hidden = look_up(texts)};
  state.rows = state.hidden.size() / shape_.width;
  for (auto* rows : {&state.query, &state.key, &state.value, &state.attended}) rows->resize(state.hidden.size());
  state.inner.resize(state.rows * shape_.inner_width);
  // A question goes through in one turn, so it waits for just one of the schema's products.
  constexpr std::size_t longest_question = 256;
  std::optional<kernels::Turn> turn;
  if (state.rows <= longest_question) turn.emplace();
  for (const Layer& layer : layers_) {
    if (deadline.stop.stop_requested()) fail(ErrorKind::cancelled, "Cancelled.");
    if (deadline.passed()) fail(ErrorKind::timeout, "The search model ran out of time.");
    attend(layer, texts, state);
    feed_forward(layer, state);
  }
  return std::move(state.hidden);
}

std::vector<float> Encoder::look_up(std::span<const std::vector<int>> texts) const {
  const std::size_t width = shape_.width;
  std::vector<float> rows;
  for (const std::vector<int>& text : texts) {
    for (const int token : text) {
      const auto row = tokens_.subspan(static_cast<std::size_t>(token) * width, width);
      rows.insert(rows.end(), row.begin(), row.end());
    }
    kernels::add_to_rows(std::span(rows).last(text.size() * width), positions_.first(text.size() * width));
  }
  kernels::add_to_rows(rows, token_types_.first(width));
  normalise(rows, input_norm_);
  return rows;
}

void Encoder::attend(const Layer& layer, std::span<const std::vector<int>> texts, Activations& state) const {
  const auto project = [&](const Affine& affine, std::span<float> out) {
    apply_weight(state.hidden, affine.weight, out, state.rows);
    kernels::add_to_rows(out, affine.bias);
  };
  project(layer.query, state.query);
  project(layer.key, state.key);
  project(layer.value, state.value);

  const std::size_t width = shape_.width;
  const std::size_t head_width = width / shape_.heads;
  const float scale = 1 / std::sqrt(static_cast<float>(head_width));
  std::size_t start = 0;
  for (const std::vector<int>& text : texts) {
    const std::size_t length = text.size();
    state.scores.resize(std::max(state.scores.size(), length * length));
    float* const scores = state.scores.data();
    for (std::size_t at = start; at < start + width; at += head_width) {
      kernels::multiply_transposed({&state.query[at], length, head_width, width},
                                   {&state.key[at], length, head_width, width}, {scores, length, length}, scale, 0);
      kernels::softmax_rows({scores, length * length}, length);
      kernels::multiply({scores, length, length}, {&state.value[at], length, head_width, width},
                        {&state.attended[at], length, head_width, width});
    }
    start += length * width;
  }
  apply_weight(state.attended, layer.attention_output.weight, state.hidden, state.rows, 1);
  kernels::add_to_rows(state.hidden, layer.attention_output.bias);
  normalise(state.hidden, layer.attention_norm);
}

void Encoder::feed_forward(const Layer& layer, Activations& state) const {
  apply_weight(state.hidden, layer.expand.weight, state.inner, state.rows);
  kernels::add_and_gelu(state.inner, layer.expand.bias);
  apply_weight(state.inner, layer.contract.weight, state.hidden, state.rows, 1);
  kernels::add_to_rows(state.hidden, layer.contract.bias);
  normalise(state.hidden, layer.output_norm);
}

void Encoder::normalise(std::span<float> rows, const Affine& norm) const {
  kernels::layer_norm(rows, norm.weight, norm.bias, shape_.epsilon);
}

}  // namespace sqlscout::schema_index
