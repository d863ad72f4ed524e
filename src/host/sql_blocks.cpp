#include "host/sql_blocks.hpp"

#include <algorithm>
#include <optional>

#include "support/code_fence.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

std::string_view first_word(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_name_byte)};
}

// Passes over spaces, comments and opening parentheses.
std::string_view statement_start(std::string_view text) {
  for (text = trim(text); text.starts_with('(') || text.starts_with("--") || text.starts_with("/*");
       text = trim(text)) {
    const std::string_view ending = text.starts_with('(') ? "(" : text.starts_with("--") ? "\n" : "*/";
    const std::size_t end = text.find(ending);
    if (end == std::string_view::npos) return {};
    text.remove_prefix(end + ending.size());
  }
  return text;
}

// `block` is all that stands between two fences, with the language's name if it has one.
std::optional<std::string_view> query_in(std::string_view block) {
  block = trim(block);
  if (const auto sql = after_sql_label(block)) return sql;
  const std::string word = to_lower(first_word(statement_start(block)));
  for (const std::string_view read : {"select", "with", "show", "describe", "desc", "explain"}) {
    if (word == read) return block;
  }
  return std::nullopt;
}

// Where the block that starts `text` ends. A quoted name may touch the closing fence, so that is a run's last three.
std::size_t closing_fence(std::string_view text) {
  const std::size_t run = text.find("```");
  if (run == std::string_view::npos) return run;
  const std::size_t run_end = std::min(text.find_first_not_of('`', run), text.size());
  return run > 0 && is_ascii_space(text[run - 1]) ? run : run_end - 3;
}

std::string canonical_query(std::string_view sql) {
  std::string canonical;
  char quote = 0;
  bool gap = false;
  for (std::size_t i = 0; i < sql.size(); ++i) {
    const char c = sql[i];
    if (quote != 0) {
      canonical += c;
      if (c == '\\' && i + 1 < sql.size()) canonical += sql[++i];
      if (c == quote) quote = 0;
    } else if (is_ascii_space(c) || c == '`' || c == ';') {
      gap = true;
    } else {
      if (gap && !canonical.empty() && is_name_byte(canonical.back()) && is_name_byte(c)) canonical += ' ';
      canonical += ascii_lower(c);
      if (c == '\'' || c == '"') quote = c;
      gap = false;
    }
  }
  return canonical;
}

}  // namespace

bool is_name_byte(char c) { return is_ascii_letter(c) || is_ascii_digit(c) || c == '_' || c == '$' || !is_ascii(c); }

Prose split_prose(std::string_view text, bool cut_short) {
  text = trim(text);
  // In capitals only: a sentence may well start with "Select" or "With".
  const std::string_view start = first_word(text);
  if ((start == "SELECT" || start == "WITH") && !text.contains("```") && !cut_short) return {{std::string(text)}, {}};

  const auto after_backticks = [](std::string_view rest) {
    return rest.substr(std::min(rest.find_first_not_of('`'), rest.size()));
  };
  Prose prose;
  for (auto open = text.find("```"); open != std::string_view::npos; open = text.find("```")) {
    const std::string_view inside = after_backticks(text.substr(open));
    const std::size_t close = closing_fence(inside);
    const bool closed = close != std::string_view::npos;
    const std::string_view rest = closed ? after_backticks(inside.substr(close)) : std::string_view();
    const auto query = query_in(inside.substr(0, close));
    prose.words += text.substr(0, query ? open : text.size() - rest.size());
    if (query && !query->empty() && (closed || !cut_short)) prose.queries.emplace_back(*query);
    text = rest;
    while (query && text.starts_with('\n') && prose.words.ends_with('\n')) text.remove_prefix(1);
  }
  prose.words = std::string(trim(prose.words.append(text)));
  return prose;
}

bool same_query(std::string_view left, std::string_view right) {
  return canonical_query(left) == canonical_query(right);
}

bool same_words(std::string_view left, std::string_view right) {
  const auto visible = [](std::string_view sql) {
    std::string text(sql);
    std::erase_if(text, [](char c) { return is_ascii_space(c) || c == ';'; });
    return text;
  };
  return same_query(left, right) && visible(left) == visible(right);
}

bool mentions_name(std::string_view sql, std::string_view name) {
  const std::string text = " " + to_lower(sql) + " ";
  const std::string word = to_lower(name);
  for (auto at = text.find(word, 1); at != std::string::npos && at + word.size() < text.size();
       at = text.find(word, at + 1)) {
    if (!is_name_byte(text[at - 1]) && !is_name_byte(text[at + word.size()])) return true;
  }
  return false;
}

}  // namespace sqlscout::host
