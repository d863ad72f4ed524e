#include "tools/values/terms.hpp"

#include <algorithm>

#include "schema_index/words.hpp"
#include "sql/policy/phrases.hpp"
#include "sql/syntax/words.hpp"
#include "support/text.hpp"

namespace sqlscout::tools::values {
namespace {

bool is_filler(std::string_view word) {
  static const sql::WordSet asking(
      "after also amount average before between both count day days different distinct every find first get give "
      "highest last least less list lowest many max maximum min minimum month months more most much name names no none "
      "null number one only order other others over per please return same show some sum tell three time top total "
      "true false two under up value values week without year years yes");
  return word.size() == 1 || asking.contains(word) || schema_index::is_function_word(word);
}

bool is_chinese_filler(std::string_view text) {
  static const sql::Phrases asking(
      "多少 哪些 哪个 什么 所有 全部 每个 其他 其它 查询 统计 列出 显示 数量 总数 平均 合计 最多 最少 最高 最低 是否 "
      "没有 "
      "一个 今天 昨天 本月 上月 今年 去年 名称 信息 数据");
  return asking.is(text);
}

}  // namespace

std::vector<Term> terms_of(std::string_view text) {
  thread_local schema_index::Stemmer stemmer;
  std::vector<schema_index::Word> words;
  schema_index::split_words(text, words);
  std::vector<Term> terms;
  terms.reserve(words.size());
  const std::hash<std::string_view> hash;
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string_view word = words[i].text;
    const bool is_pair = i > 0 && words[i - 1].text.data() == word.data();
    if (words[i].is_lone_character) {
      terms.push_back({word, hash(word), Term::Kind::ideograph});
    } else if (is_ascii_digit(word.front())) {
      terms.push_back({word, hash(word), Term::Kind::number});
    } else if (!is_pair) {
      // People write PayPal as paypal too, so a capital starts no new term.
      if (!terms.empty() && terms.back().text.end() == word.begin() && is_ascii_letter(terms.back().text.back())) {
        word = {terms.back().text.begin(), word.end()};
        terms.pop_back();
      }
      terms.push_back({word, hash(stemmer.term_of(word)), is_filler(word) ? Term::Kind::filler : Term::Kind::word});
    }
  }
  return terms;
}

std::uint64_t hash_of(Terms terms) {
  std::uint64_t hash = 0;
  for (const Term& term : terms) hash = extended(hash, term);
  return hash;
}

std::string_view text_of(Terms terms) { return {terms.front().text.begin(), terms.back().text.end()}; }

bool is_telling(Terms terms) {
  const auto count = [&](Term::Kind kind) { return std::ranges::count(terms, kind, &Term::kind); };
  if (count(Term::Kind::ideograph) > 0) return terms.size() > 1 && !is_chinese_filler(text_of(terms));
  return count(Term::Kind::word) > 0 && count_characters(text_of(terms)) > 2;
}

std::vector<std::string> patterns_for(Terms question) {
  constexpr std::size_t most_patterns = 32;
  std::vector<std::string> patterns;
  const auto add = [&](Terms phrase, std::string_view ending) {
    if (!is_telling(phrase) || patterns.size() == most_patterns) return;
    // Terms hold no wildcard, and any one character may stand between two of them.
    std::string pattern;
    for (const Term& term : phrase) {
      if (&term != phrase.data() && (&term - 1)->text.end() != term.text.begin()) pattern += '_';
      pattern += term.text;
    }
    patterns.push_back(pattern.append(ending));
  };
  for (Terms rest = question; !rest.empty(); rest = rest.subspan(1)) {
    if (rest[0].kind == Term::Kind::filler || rest[0].kind == Term::Kind::number) continue;
    const std::size_t shortest = rest[0].kind == Term::Kind::ideograph ? 2 : 1;
    if (rest.size() >= shortest) add(rest.first(shortest), "");
    if (rest.size() > shortest) add(rest.first(shortest + 1), "%");
  }
  return patterns;
}

}  // namespace sqlscout::tools::values
