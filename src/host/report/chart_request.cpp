#include "host/report/chart_request.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "host/json.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

// In the order of ChartKind: its name, then others that models use for it.
constexpr std::array<std::array<std::string_view, 4>, 11> kind_names{{
    {"column", "histogram", "柱状图", "柱形图"},
    {"bar", "horizontal bar", "条形图"},
    {"line", "折线图"},
    {"area", "面积图"},
    {"pie", "饼图"},
    {"ring", "doughnut", "donut", "环形图"},
    {"rose", "polar area", "nightingale", "玫瑰图"},
    {"funnel", "漏斗图"},
    {"scatter", "散点图"},
    {"figure", "single figure", "number", "指标卡"},
    {"combination", "combo", "mixed", "组合图"},
}};

ChartKind kind_named(std::string_view written) {
  std::string name = to_lower(written);
  std::ranges::replace(name, '_', ' ');
  if (name.ends_with(" chart") || name.ends_with(" plot")) name.erase(name.rfind(' '));
  std::vector<std::string> known;
  for (const auto& names : kind_names) {
    if (!name.empty() && std::ranges::count(names, name) > 0) return static_cast<ChartKind>(known.size());
    known.emplace_back(names.front());
  }
  fail(ErrorKind::invalid_argument, "there is no type \"{}\". The types are: {}.", written, join(known, ", "));
}

std::string unquoted(std::string_view text) {
  text = trim(text);
  const bool quoted = text.size() > 1 && std::string_view("\"'`").contains(text.front()) &&
                      text.find(text.front(), 1) == text.size() - 1;
  return std::string(quoted ? text.substr(1, text.size() - 2) : text);
}

// A column may be called ROUND(x, 2), so commas in parentheses or quotes do not separate.
std::vector<std::string> listed_names(std::string_view list) {
  list = trim(list);
  if (list.starts_with('[') && list.ends_with(']')) list = list.substr(1, list.size() - 2);
  std::vector<std::string> names(1);
  int depth = 0;
  char32_t quote = 0;
  while (!list.empty()) {
    const std::string_view before = list;
    const char32_t c = take_character(list);
    if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (c == '"' || c == '`' || (c == '\'' && trim(names.back()).empty())) {
      quote = c;
    } else if (c == '(' || c == ')') {
      depth += c == '(' ? 1 : -1;
    } else if (depth <= 0 && (c == ',' || c == U'，' || c == U'、')) {
      names.emplace_back();
      continue;
    }
    names.back() += before.substr(0, before.size() - list.size());
  }
  std::ranges::transform(names, names.begin(), unquoted);
  std::erase(names, "");
  return names;
}

using RequestFields = std::map<std::string, std::string>;

RequestFields fields_of_json(const Json& object) {
  RequestFields fields;
  for (const auto& [key, value] : object.items()) {
    if (!value.is_null()) fields[to_lower(key)] = value.is_string() ? value.get<std::string>() : json_line(value);
  }
  return fields;
}

RequestFields fields_of_lines(std::string_view block) {
  constexpr std::string_view wide_colon = "：";
  RequestFields fields;
  std::string key;
  for (const std::string& line : split(block, '\n')) {
    const std::size_t colon = std::min(line.find(':'), line.find(wide_colon));
    if (line.starts_with("- ")) {
      fields[key] += (fields[key].empty() ? "" : ",") + line.substr(2);
    } else if (colon != std::string::npos) {
      key = to_lower(unquoted(line.substr(0, colon)));
      fields[key] = trim(line.substr(colon + (line[colon] == ':' ? 1 : wide_colon.size())));
    }
  }
  return fields;
}

}  // namespace

std::string_view name_of(ChartKind kind) { return kind_names.at(std::to_underlying(kind)).front(); }

ChartBlocks split_chart_blocks(std::string_view text) {
  constexpr std::string_view fence = "```";
  constexpr std::string_view label = "chart";
  const auto after_fence = [&](std::size_t at) { return std::min(text.find_first_not_of('`', at), text.size()); };
  ChartBlocks found;
  for (auto open = text.find(fence); open != std::string_view::npos; open = text.find(fence)) {
    const std::size_t start = after_fence(open);
    const std::size_t close = std::min(text.find(fence, start), text.size());
    const std::size_t end = after_fence(close);
    const std::string_view block = trim(text.substr(start, close - start));
    const bool is_chart = equal_ignoring_case(block.substr(0, block.find_first_of(" \t\r\n{")), label);
    if (is_chart) found.blocks.emplace_back(block.substr(label.size()));
    found.rest += text.substr(0, is_chart ? open : end);
    text.remove_prefix(end);
    while (is_chart && text.starts_with('\n') && found.rest.ends_with('\n')) text.remove_prefix(1);
  }
  found.rest = std::string(trim(found.rest.append(text)));
  return found;
}

ChartRequest read_chart_request(std::string_view block) {
  const Json object = parse_json(block);
  RequestFields fields = object.is_object() ? fields_of_json(object) : fields_of_lines(block);
  return {.kind = kind_named(unquoted(fields["type"])),
          .title = unquoted(fields["title"]),
          .x = unquoted(fields["x"]),
          .series = unquoted(fields["series"]),
          .y = listed_names(fields["y"]),
          .lines = listed_names(fields["line"])};
}

}  // namespace sqlscout::host
