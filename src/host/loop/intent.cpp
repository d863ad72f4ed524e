#include "host/loop/intent.hpp"

#include <algorithm>
#include <array>

#include "host/json.hpp"
#include "host/loop/numerals.hpp"
#include "host/sql_blocks.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

std::string_view without_leading(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

std::optional<ToolCall> fenced_call(std::string_view text) {
  constexpr std::string_view fence = "```tool";
  const std::size_t open = text.find(fence);
  if (open == std::string_view::npos) return std::nullopt;
  text.remove_prefix(open + fence.size());
  const Json call = parse_json(text.substr(0, text.find("```")));
  const Json& arguments = member(call, "arguments");
  return ToolCall{.name = text_member(call, "name"), .arguments = arguments.is_null() ? "" : json_line(arguments)};
}

}  // namespace

std::optional<std::string_view> after_label(std::string_view text, std::string_view label) {
  text = without_leading(text, " \t\r\n*#");
  // In capitals only: an answer may well have a line for "Missing" or "Search".
  if (!text.starts_with(label)) return std::nullopt;
  text = without_leading(text.substr(label.size()), "*");
  for (const std::string_view colon : {":", "："}) {
    if (text.starts_with(colon)) return trim(without_leading(text.substr(colon.size()), "*"));
  }
  return without_leading(text, ". \r\n").empty() ? std::optional(std::string_view()) : std::nullopt;
}

std::optional<std::string> objection_in(std::string_view verdict) {
  constexpr std::string_view label = "WRONG";
  verdict = without_leading(verdict, " \t\r\n*#");
  if (!equal_ignoring_case(verdict.substr(0, label.size()), label)) return std::nullopt;
  return std::string(trim(after_label(verdict, label).value_or(verdict)));
}

Intent read_intent(std::string_view text, bool cut_short, bool finds_sql) {
  static constexpr auto labels = std::to_array<std::pair<std::string_view, Label>>(
      {{"CLARIFY", Label::clarify}, {"MISSING", Label::missing}, {"CHAT", Label::chat}, {"HARD", Label::hard}});
  for (const auto& [name, label] : labels) {
    if (const auto rest = after_label(text, name)) return {.label = label, .words = std::string(*rest)};
  }
  Prose prose = finds_sql ? split_prose(text, cut_short) : Prose{.words = std::string(trim(text))};
  if (finds_sql && prose.queries.empty()) {
    for (const std::string& line : split(prose.words, '\n')) {
      if (const auto rest = after_label(line, "SEARCH")) return {.label = Label::search, .words = std::string(*rest)};
    }
  }
  return {.words = std::move(prose.words),
          .queries = std::move(prose.queries),
          .call = cut_short ? std::nullopt : fenced_call(text)};
}

std::optional<Intent> read_late_label(std::string_view words) {
  for (auto end = words.find('\n'); end != std::string_view::npos; end = words.find('\n', end + 1)) {
    const std::string_view line = words.substr(end + 1, words.find('\n', end + 1) - end - 1);
    if (after_label(line, "CLARIFY") || after_label(line, "MISSING") || after_label(line, "CHAT")) {
      Intent intent = read_intent(words.substr(end + 1), false, false);
      return intent.words.empty() ? std::nullopt : std::optional(std::move(intent));
    }
  }
  return std::nullopt;
}

bool is_question_back(std::string_view words) {
  const bool is_one_sentence = !words.contains(". ") && !words.contains("。") && !words.contains('\n');
  return (words.ends_with('?') || words.ends_with("？")) && (is_one_sentence || find_numerals(words).empty());
}

bool is_greeting(std::string_view question) {
  static constexpr auto greetings = std::to_array<std::string_view>(
      {"hi", "hello", "hey", "hi there", "hello there", "good morning", "good afternoon", "good evening", "thanks",
       "thank you", "bye", "goodbye", "你好", "您好", "早上好", "谢谢", "再见"});
  const std::string lower = to_lower(trim(question));
  return std::ranges::any_of(greetings, [&](std::string_view greeting) {
    if (!lower.starts_with(greeting)) return false;
    std::string_view rest = std::string_view(lower).substr(greeting.size());
    while (!rest.empty()) {
      if (!std::u32string_view(U" .!~。！").contains(take_character(rest))) return false;
    }
    return true;
  });
}

bool asks_for_chart(std::string_view question) {
  static constexpr auto stems = std::to_array<std::string_view>(
      {"chart",     "plot",   "graph",   "graf",   "gráf",   "diagram", "visuali", "draw",
       "histogram", "funnel", "scatter", "pie",    "donut",  "figure",  "bars",    "图",
       "圖",        "画",     "可视化",  "指标卡", "グラフ", "차트",    "график"});
  const std::string lower = to_lower(question);
  return std::ranges::any_of(stems, [&](std::string_view stem) {
    return is_ascii(stem[0]) ? (" " + lower).contains(" " + std::string(stem)) : lower.contains(stem);
  });
}

}  // namespace sqlscout::host
