#include "sql/policy/phrases.hpp"

#include <algorithm>

#include "sql/syntax/words.hpp"
#include "support/text.hpp"

namespace sqlscout::sql {
namespace {

std::size_t bucket_of(std::string_view text) { return static_cast<unsigned char>(text.back()) % 64; }

std::optional<std::string_view> without_ending(std::string_view words, std::string_view phrase) {
  const bool inside_words = phrase.starts_with('*') || !is_ascii(phrase.front());
  if (phrase.starts_with('*')) phrase.remove_prefix(1);
  for (; !phrase.empty(); words.remove_suffix(1)) {
    if (words.empty()) return std::nullopt;
    if (words.back() == '_') continue;
    if (words.back() != phrase.back()) return std::nullopt;
    phrase.remove_suffix(1);
  }
  if (words.ends_with('_')) return words.substr(0, words.size() - 1);
  return inside_words || words.empty() || !is_ascii(words.back()) ? std::optional(words) : std::nullopt;
}

}  // namespace

std::string words_of(std::string_view name) {
  const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  std::string words;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    const bool separator = is_ascii(c) && !is_ascii_letter(c) && !is_ascii_digit(c);
    const bool hump = i > 0 && is_upper(c) && (is_lower(name[i - 1]) || (i + 1 < name.size() && is_lower(name[i + 1])));
    if ((separator || hump) && !words.empty() && words.back() != '_') words += '_';
    if (!separator) words += ascii_lower(c);
  }
  while (!words.empty() && (words.back() == '_' || is_ascii_digit(words.back()))) words.pop_back();
  return words;
}

std::string subject_of(std::string_view comment) {
  std::size_t end = std::min(comment.find_first_of(",;:.([/\n"), comment.size());
  if (!std::ranges::all_of(comment, is_ascii)) {
    for (const std::string_view mark : {"，", "；", "：", "。", "（", "【"}) end = std::min(end, comment.find(mark));
    // In Chinese text a space ends the phrase.
    if (end > 0 && !is_ascii(comment.front())) end = std::min(end, comment.find(' '));
  }
  std::string words = words_of(comment.substr(0, end));
  static const Phrases forms("hash digest value");
  static const WordSet links("of for used to that which in from with by stored");
  for (std::size_t gap = words.find('_'); gap != std::string::npos; gap = words.find('_', gap + 1)) {
    const std::size_t next = words.find('_', gap + 1);
    if (next == std::string::npos || !links.contains(std::string_view(words).substr(gap + 1, next - gap - 1))) continue;
    return forms.ends(std::string_view(words).substr(0, gap)) ? words.substr(next + 1) : words.substr(0, gap);
  }
  return words;
}

Phrases::Phrases(std::string_view phrases) {
  for_each_word(phrases, [&](std::string_view phrase) { by_last_byte_[bucket_of(phrase)].push_back(phrase); });
}

std::optional<std::string_view> Phrases::before_ending(std::string_view words) const {
  if (words.empty()) return std::nullopt;
  for (const std::string_view phrase : by_last_byte_[bucket_of(words)]) {
    if (const auto before = without_ending(words, phrase)) return before;
  }
  return std::nullopt;
}

bool Phrases::is(std::string_view words) const {
  return !words.empty() && std::ranges::any_of(by_last_byte_[bucket_of(words)], [&](std::string_view phrase) {
    return without_ending(words, phrase) == "";
  });
}

std::optional<std::string_view> Phrases::before_ending(std::string_view words, const Phrases& trailers) const {
  for (std::optional rest = words; rest; rest = trailers.before_ending(*rest)) {
    if (const auto before = before_ending(*rest)) return before;
  }
  return std::nullopt;
}

}  // namespace sqlscout::sql
