#include <sentencepiece_processor.h>

#include <algorithm>

#include "schema_index/embeddings/tokenizer.hpp"
#include "support/error.hpp"

namespace sqlscout::schema_index {
namespace {

// XLM-RoBERTa numbers its markers in its own way, and SentencePiece's other pieces one higher.
class SentencePiece final : public Tokenizer {
 public:
  explicit SentencePiece(const std::string& path) {
    if (!processor_.Load(path).ok()) {
      fail(ErrorKind::configuration, "{} is not a SentencePiece model. Download it again.", path);
    }
  }

  [[nodiscard]] std::vector<int> encode(std::string_view text, std::size_t limit) const override {
    constexpr int start = 0;
    constexpr int end = 2;
    constexpr int unknown = 3;
    std::vector<int> ids{start};
    for (const int piece : processor_.EncodeAsIds(text))
      ids.push_back(processor_.IsUnknown(piece) ? unknown : piece + 1);
    ids.resize(std::min(ids.size(), limit - 1));
    ids.push_back(end);
    return ids;
  }

  [[nodiscard]] std::size_t size() const override { return static_cast<std::size_t>(processor_.GetPieceSize()) + 1; }

 private:
  sentencepiece::SentencePieceProcessor processor_;
};

}  // namespace

std::unique_ptr<Tokenizer> open_sentence_piece(const std::string& path) {
  return std::make_unique<SentencePiece>(path);
}

}  // namespace sqlscout::schema_index
