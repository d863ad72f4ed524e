#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <unordered_map>

#include "schema_index/embeddings/tokenizer.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace sqlscout::schema_index {
namespace {

// The blocks that BERT counts as Chinese.
bool is_bert_ideograph(UChar32 c) {
  constexpr std::array<std::pair<UChar32, UChar32>, 7> blocks{{{0x3400, 0x4DBF},
                                                               {0x4E00, 0x9FFF},
                                                               {0xF900, 0xFAFF},
                                                               {0x20000, 0x2A6DF},
                                                               {0x2A700, 0x2B81F},
                                                               {0x2B920, 0x2CEAF},
                                                               {0x2F800, 0x2FA1F}}};
  return std::ranges::any_of(blocks, [c](const auto& block) { return c >= block.first && c <= block.second; });
}

bool is_word_by_itself(UChar32 c) { return c < 0x80 ? u_isalnum(c) == 0 : u_ispunct(c) != 0 || is_bert_ideograph(c); }

bool is_invisible(UChar32 c) {
  if (c == '\t' || c == '\n' || c == '\r') return false;
  return c == 0xFFFD || (U_GET_GC_MASK(c) & (U_GC_CC_MASK | U_GC_CF_MASK | U_GC_CO_MASK)) != 0;
}

class WordPiece final : public Tokenizer {
 public:
  WordPiece(const std::string& path, WordPieceOptions options) : options_(options) {
    std::istringstream lines(read_text_file(path));
    for (std::string line; std::getline(lines, line); ++size_) ids_[std::string(trim(line))] = static_cast<int>(size_);
    for (const char* marker : {"[CLS]", "[SEP]", "[UNK]"}) {
      if (!ids_.contains(marker)) fail(ErrorKind::configuration, "{} lacks {}. Download it again.", path, marker);
    }
  }

  [[nodiscard]] std::vector<int> encode(std::string_view text, std::size_t limit) const override {
    std::vector<int> ids{ids_.at("[CLS]")};
    for (const std::string& word : words_in(text)) append_pieces(word, ids);
    ids.resize(std::min(ids.size(), limit - 1));
    ids.push_back(ids_.at("[SEP]"));
    return ids;
  }

  [[nodiscard]] std::size_t size() const override { return size_; }

 private:
  [[nodiscard]] std::vector<std::string> words_in(std::string_view text) const {
    icu::UnicodeString characters = icu::UnicodeString::fromUTF8(text);
    if (options_.strip_accents) {
      UErrorCode status = U_ZERO_ERROR;
      characters = icu::Normalizer2::getNFDInstance(status)->normalize(characters, status);
    }
    icu::UnicodeString spaced;
    for (int at = 0; at < characters.length(); at = characters.moveIndex32(at, 1)) {
      const UChar32 c = characters.char32At(at);
      if (is_invisible(c) || (options_.strip_accents && u_charType(c) == U_NON_SPACING_MARK)) continue;
      if (u_isUWhiteSpace(c) != 0) {
        spaced.append(u' ');
      } else if (is_word_by_itself(c)) {
        spaced.append(u' ').append(c).append(u' ');
      } else {
        spaced.append(options_.lower_case ? u_tolower(c) : c);
      }
    }
    std::string utf8;
    return split(spaced.toUTF8String(utf8), ' ');
  }

  // Takes the longest known piece, again and again. A word that cannot be spelt so is unknown as a whole.
  void append_pieces(std::string_view word, std::vector<int>& ids) const {
    constexpr std::size_t longest_word = 100;
    const std::size_t before = ids.size();
    bool known = count_characters(word) <= longest_word;
    while (known && !word.empty()) {
      const std::string_view mark = ids.size() == before ? "" : "##";
      std::string piece = std::string(mark).append(word);
      while (piece.size() > mark.size() && !ids_.contains(piece)) piece.pop_back();
      known = piece.size() > mark.size();
      if (known) ids.push_back(ids_.at(piece));
      word.remove_prefix(piece.size() - mark.size());
    }
    if (known) return;
    ids.resize(before);
    ids.push_back(ids_.at("[UNK]"));
  }

  WordPieceOptions options_;
  std::unordered_map<std::string, int> ids_;
  std::size_t size_ = 0;
};

}  // namespace

std::unique_ptr<Tokenizer> open_word_piece(const std::string& path, WordPieceOptions options) {
  return std::make_unique<WordPiece>(path, options);
}

}  // namespace sqlscout::schema_index
