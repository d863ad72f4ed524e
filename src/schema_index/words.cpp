#include "schema_index/words.hpp"

#include <libstemmer.h>
#include <unicode/brkiter.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cstdint>
#include <new>
#include <utility>

#include "sql/syntax/words.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sqlscout::schema_index {
namespace {

enum class Letter : std::uint8_t { none, lower, upper, digit, ideograph };

// Removes the first character from `text` and classifies it.
Letter take_letter(std::string_view& text) {
  if (const char c = text.front(); is_ascii(c)) {
    text.remove_prefix(1);
    if (is_ascii_letter(c)) return c == ascii_lower(c) ? Letter::lower : Letter::upper;
    return is_ascii_digit(c) ? Letter::digit : Letter::none;
  }
  const auto character = static_cast<UChar32>(take_character(text));
  if (u_hasBinaryProperty(character, UCHAR_IDEOGRAPHIC) != 0) return Letter::ideograph;
  if (u_isdigit(character) != 0) return Letter::digit;
  if (u_isupper(character) != 0) return Letter::upper;
  return (U_GET_GC_MASK(character) & (U_GC_L_MASK | U_GC_M_MASK)) != 0 ? Letter::lower : Letter::none;
}

// Whether `next`, which `rest` follows, belongs to the same word as `last`.
bool continues_word(Letter last, Letter next, std::string_view rest) {
  if (last == Letter::upper && next == Letter::upper && !rest.empty()) {
    // HTTPServer is two words, and userIDs ends in one.
    const bool plural = rest.front() == 's' && (rest.size() == 1 || rest[1] < 'a' || rest[1] > 'z');
    return plural || take_letter(rest) != Letter::lower;
  }
  return last == next || (last == Letter::upper && next == Letter::lower);
}

}  // namespace

std::string folded(std::string_view word) {
  if (std::ranges::all_of(word, is_ascii)) return to_lower(word);
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* const fold = icu::Normalizer2::getNFKCCasefoldInstance(status);
  const icu::Normalizer2* const decompose = icu::Normalizer2::getNFDInstance(status);
  if (U_FAILURE(status) != 0) fail(ErrorKind::internal, "ICU has no data: {}.", u_errorName(status));
  const auto original = icu::UnicodeString::fromUTF8({word.data(), static_cast<std::int32_t>(word.size())});
  icu::UnicodeString letters = decompose->normalize(fold->normalize(original, status), status);
  // Only the accents of Latin, Greek and Cyrillic: in other scripts a mark makes another letter.
  for (std::int32_t i = letters.length() - 1; i >= 0; --i) {
    if (ublock_getCode(letters[i]) == UBLOCK_COMBINING_DIACRITICAL_MARKS) letters.remove(i, 1);
  }
  std::string text;
  return letters.toUTF8String(text);
}

void split_words(std::string_view text, std::vector<Word>& words) {
  words.clear();
  Letter last = Letter::none;
  while (!text.empty()) {
    const char* const start = text.data();
    const Letter next = take_letter(text);
    const auto from = [end = text.data()](const char* first) { return std::string_view(first, end); };
    if (next == Letter::ideograph) {
      if (last == Letter::ideograph) words.push_back({from(words.back().text.data())});
      words.push_back({from(start), true});
    } else if (next != Letter::none && continues_word(last, next, text)) {
      words.back().text = from(words.back().text.data());
    } else if (next != Letter::none) {
      words.push_back({from(start)});
    }
    last = next;
  }
}

bool has_ideograph(std::string_view text) {
  if (std::ranges::all_of(text, is_ascii)) return false;
  while (!text.empty()) {
    if (take_letter(text) == Letter::ideograph) return true;
  }
  return false;
}

std::vector<std::string_view> chinese_words(std::string_view text) {
  std::vector<std::string_view> words;
  if (!has_ideograph(text)) return words;
  UErrorCode status = U_ZERO_ERROR;
  thread_local const std::unique_ptr<icu::BreakIterator> breaks(
      icu::BreakIterator::createWordInstance(icu::Locale::getChinese(), status));
  const icu::LocalUTextPointer utf8(
      utext_openUTF8(nullptr, text.data(), static_cast<std::int64_t>(text.size()), &status));
  if (breaks) breaks->setText(utf8.getAlias(), status);
  if (!breaks || U_FAILURE(status) != 0) fail(ErrorKind::internal, "ICU has no data: {}.", u_errorName(status));
  bool follows_content = false;
  for (std::int32_t start = breaks->first(), end = breaks->next(); end != icu::BreakIterator::DONE;
       start = std::exchange(end, breaks->next())) {
    const std::string_view word = text.substr(start, end - start);
    const bool is_content = has_ideograph(word) && !is_function_word(word);
    if (is_content && follows_content && (count_characters(word) == 1 || count_characters(words.back()) == 1)) {
      // The dictionary lacks many business words, and leaves their characters alone or beside another word.
      const std::string_view both(words.back().begin(), word.end());
      if (count_characters(words.back()) == 1) words.pop_back();
      if (count_characters(word) > 1) words.push_back(word);
      words.push_back(both);
      follows_content = false;
      continue;
    }
    if (is_content) words.push_back(word);
    follows_content = is_content;
  }
  return words;
}

bool is_function_word(std::string_view word) {
  static const sql::WordSet function_words(
      "a about all an and any are as at be been but by can could did do does each for from had has have he her his how "
      "i if in "
      "into is it its me my not of on or our s she so than that the their them there these they this those to was we "
      "were what when where which who whom whose why will with would you your "
      "什么 多少 哪里 怎么 如何 所有 分别 是否");
  // Particles, prepositions, conjunctions and pronouns. What is made of these alone is a function word too.
  static constexpr std::string_view function_characters =
      "的了着过吗呢吧把被给从对于向在为以按和与及或而且并既又但都也还就不没是有请我你他她它们这那哪谁其每各些个";
  if (function_words.contains(to_lower(word))) return true;
  constexpr std::size_t character_bytes = 3;
  if (word.empty() || is_ascii(word.front()) || word.size() % character_bytes != 0) return false;
  for (; !word.empty(); word.remove_prefix(character_bytes)) {
    if (!function_characters.contains(word.substr(0, character_bytes))) return false;
  }
  return true;
}

Stemmer::Stemmer() : snowball_(sb_stemmer_new("english", "UTF_8"), sb_stemmer_delete) {
  if (!snowball_) throw std::bad_alloc();
}

std::string Stemmer::term_of(std::string_view word) {
  const std::string plain = folded(word);
  const sb_symbol* const stem = sb_stemmer_stem(snowball_.get(), reinterpret_cast<const sb_symbol*>(plain.data()),
                                                static_cast<int>(plain.size()));
  if (stem == nullptr) throw std::bad_alloc();
  return {reinterpret_cast<const char*>(stem), static_cast<std::size_t>(sb_stemmer_length(snowball_.get()))};
}

}  // namespace sqlscout::schema_index
