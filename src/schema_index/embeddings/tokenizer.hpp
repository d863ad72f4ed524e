// Text to a model's token ids, as the `tokenizers` library gives them. Any thread may call a tokenizer.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace sqlscout::schema_index {

class Tokenizer {
 public:
  virtual ~Tokenizer() = default;

  // At most `limit` ids, with those that mark the start and the end. A marker's name in the text is plain text.
  [[nodiscard]] virtual std::vector<int> encode(std::string_view text, std::size_t limit) const = 0;
  // Every id is below this.
  [[nodiscard]] virtual std::size_t size() const = 0;
};

struct WordPieceOptions {
  bool lower_case = true;
  bool strip_accents = true;
};

// BERT's, from a vocab.txt.
std::unique_ptr<Tokenizer> open_word_piece(const std::string& path, WordPieceOptions options);
// XLM-RoBERTa's, from a sentencepiece.bpe.model.
std::unique_ptr<Tokenizer> open_sentence_piece(const std::string& path);

}  // namespace sqlscout::schema_index
