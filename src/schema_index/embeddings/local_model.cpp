#include "schema_index/embeddings/encoder.hpp"
#include "schema_index/embeddings/kernels.hpp"
#include "schema_index/embeddings/model.hpp"
#include "schema_index/embeddings/model_folder.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sqlscout::schema_index {
namespace {

class LocalModel final : public EmbeddingModel {
 public:
  explicit LocalModel(const std::string& folder)
      : folder_(read_model_folder(folder)), encoder_(folder_.shape, folder_.weights_path) {}

  [[nodiscard]] std::string identity(const Deadline& /*deadline*/) override { return folder_.identity; }

  Vectors embed(std::span<const std::string> texts, const Deadline& deadline) override {
    constexpr std::size_t batch_tokens = 384;         // Enough to pay for reading the weights, and still in cache.
    constexpr std::size_t longest_text_bytes = 8192;  // Far more than the tokens that are kept.
    Vectors vectors{.width = folder_.shape.width};
    vectors.values.reserve(texts.size() * vectors.width);
    std::vector<std::vector<int>> batch;
    std::size_t tokens = 0;
    for (const std::string& text : texts) {
      batch.push_back(folder_.tokenizer->encode(utf8_prefix(text, longest_text_bytes), folder_.max_tokens));
      tokens += batch.back().size();
      if (tokens < batch_tokens && &text != &texts.back()) continue;
      append_pooled(batch, encoder_.run(batch, deadline), vectors);
      batch.clear();
      tokens = 0;
    }
    return vectors;
  }

 private:
  void append_pooled(std::span<const std::vector<int>> batch, std::span<const float> rows, Vectors& vectors) const {
    const std::size_t width = vectors.width;
    for (const std::vector<int>& text : batch) {
      vectors.values.resize(vectors.values.size() + width);
      const std::span<float> sum = std::span(vectors.values).last(width);
      const std::size_t pooled = folder_.pools_first_token ? 1 : text.size();
      for (std::size_t token = 0; token < pooled; ++token)
        kernels::add_to_rows(sum, rows.subspan(token * width, width));
      if (!kernels::scale_to_unit_length(sum)) {
        fail(ErrorKind::model, "{} is damaged: it gives no usable vector. Delete it and download it again.",
             folder_.weights_path);
      }
      rows = rows.subspan(text.size() * width);
    }
  }

  ModelFolder folder_;
  Encoder encoder_;
};

}  // namespace

std::unique_ptr<EmbeddingModel> open_local_model(const std::string& folder) {
  return std::make_unique<LocalModel>(folder);
}

}  // namespace sqlscout::schema_index
