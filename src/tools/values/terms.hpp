// Questions and values as runs of terms: a word without case, accents or ending, or one Chinese character.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sqlscout::tools::values {

struct Term {
  enum class Kind : std::uint8_t { word, ideograph, number, filler };

  std::string_view text;  // Part of what was split.
  std::uint64_t hash = 0;
  Kind kind = Kind::word;
};
using Terms = std::span<const Term>;

std::vector<Term> terms_of(std::string_view text);

// The hash of a run grows term by term, from 0.
constexpr std::uint64_t extended(std::uint64_t hash, const Term& term) { return (hash * 0x100000001b3) + term.hash; }
std::uint64_t hash_of(Terms terms);

// The run as it was written, with what stands between its terms.
std::string_view text_of(Terms terms);

// Whether the run could name something: it is more than digits, one character or the words of any question.
bool is_telling(Terms terms);

// LIKE patterns for the values that start with a phrase of the question. Each can use an index.
std::vector<std::string> patterns_for(Terms question);

}  // namespace sqlscout::tools::values
