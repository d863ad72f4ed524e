#include "schema_index/notes/sections.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "schema_index/notes/markdown.hpp"
#include "support/text.hpp"

namespace sqlscout::schema_index {
namespace {

// `labels` has a bar on both sides of each.
bool is_label_among(std::string_view text, std::string_view labels) {
  if (text.size() > 40 || text.contains('|')) return false;
  std::string label = to_lower(text);
  std::erase(label, '*');
  return labels.contains(fmt::format("|{}|", trim(label)));
}

constexpr std::string_view overview_labels = "|overview|概述|概览|总览|业务概述|";
constexpr std::string_view synonym_labels = "|synonyms|synonym|aliases|also called|同义词|别名|又称|";
constexpr std::string_view meaning_labels = "|meaning|description|comment|notes|含义|说明|描述|注释|备注|";
constexpr std::string_view table_labels = "|table|tables|table name|表|表名|数据表|";
constexpr std::string_view column_labels = "|column|columns|column name|field|field name|列|列名|字段|字段名|字段名称|";

std::optional<Passage::Kind> kind_of_label(std::string_view label) {
  using enum Passage::Kind;
  static constexpr std::array<std::pair<Passage::Kind, std::string_view>, 7> labels{{
      {about, "|about|关于|"},
      {about, table_labels},
      {synonyms, synonym_labels},
      {metric, "|metric|指标|口径|"},
      {join, "|join|joins|relationship|关联|关联关系|"},
      {filter, "|usual filter|default filter|常用过滤|常用筛选|默认过滤|默认筛选|"},
      {question, "|question|问题|"},
  }};
  const auto* found =
      std::ranges::find_if(labels, [&](const auto& each) { return is_label_among(label, each.second); });
  return found == labels.end() ? std::nullopt : std::optional(found->first);
}

std::vector<std::string> listed_words(std::string_view list) {
  std::string plain;
  while (!list.empty()) {
    const std::string_view before = list;
    const char32_t character = take_character(list);
    if (std::u32string_view(U";，、；。").contains(character)) {
      plain += ',';
    } else if (character != U'`') {
      plain += before.substr(0, before.size() - list.size());
    }
  }
  if (plain.ends_with('.')) plain.pop_back();
  return split(plain, ',');
}

std::optional<Passage> labelled_line(std::string_view line, std::size_t number) {
  constexpr std::string_view wide_colon = "：";
  const std::size_t colon = std::min(line.find(':'), line.find(wide_colon));
  const auto kind = colon == std::string_view::npos ? std::nullopt : kind_of_label(line.substr(0, colon));
  if (!kind) return std::nullopt;
  std::string_view value = line.substr(colon + (line[colon] == ':' ? 1 : wide_colon.size()));
  // Bold type that ends in a colon and touches the next word is not bold to Markdown.
  while (value.starts_with('*')) value.remove_prefix(1);
  return Passage{*kind, number, std::string(line), std::string(trim(value))};
}

bool is_unfinished_list(std::string_view text) {
  return text.ends_with(',') || text.ends_with("，") || text.ends_with("、");
}

void add_paragraph(const MarkdownBlock& block, std::vector<Passage>& passages) {
  const std::size_t first = passages.size();
  std::size_t number = block.line;
  for (const std::string& line : split(block.text, '\n')) {
    Passage* const last = passages.size() > first ? &passages.back() : nullptr;
    if (auto labelled = labelled_line(line, number)) {
      passages.push_back(std::move(*labelled));
    } else if (last != nullptr && (last->kind == Passage::Kind::prose || is_unfinished_list(last->text))) {
      last->text.append("\n").append(line);
      if (last->kind != Passage::Kind::prose) last->value += line;
    } else {
      passages.push_back({Passage::Kind::prose, number, last == nullptr ? block.marker + line : line});
    }
    ++number;
  }
}

bool is_saved_query(const MarkdownBlock& block) {
  if (!block.language.empty() && !is_label_among(block.language, "|sql|mysql|mariadb|")) return false;
  for (const std::string& line : split(block.text, '\n')) {
    if (line.starts_with("--") || line.starts_with('#') || line.starts_with("/*")) continue;
    const std::string_view code = std::string_view(line).substr(std::min(line.find_first_not_of("( "), line.size()));
    return is_label_among({code.begin(), std::ranges::find_if_not(code, is_ascii_letter)}, "|select|with|");
  }
  return false;
}

// Any row may define the name in its first cell; a header can say which cells hold names.
// A blank under "Table" repeats `last_table`, as a spreadsheet's merged cells do.
Passage row_passage(const MarkdownBlock& row, std::span<const std::string> header, std::string& last_table) {
  const auto headed = [&](std::string_view labels) {
    const auto found = std::ranges::find_if(header, [&](const auto& cell) { return is_label_among(cell, labels); });
    return found == header.end() ? row.cells.size() : static_cast<std::size_t>(found - header.begin());
  };
  const std::size_t table = headed(table_labels);
  const std::size_t column = headed(column_labels);
  const std::size_t synonyms = headed(synonym_labels);
  Passage passage{Passage::Kind::definition, row.line};
  passage.defines_name = std::min(table, column) < row.cells.size();
  std::vector<std::string> name;
  if (table < row.cells.size() && !row.cells[table].empty()) last_table = row.cells[table];
  if (table < row.cells.size() && !last_table.empty()) name.push_back(last_table);
  if (column < row.cells.size() && !row.cells[column].empty()) name.push_back(row.cells[column]);
  passage.value = passage.defines_name ? join(name, ".") : row.cells.front();
  std::vector<std::string> said;
  for (std::size_t i = passage.defines_name ? 0 : 1; i < row.cells.size(); ++i) {
    if (i == table || i == column || row.cells[i].empty() || is_label_among(header[i], "|#|no|no.|序号|")) continue;
    if (i == synonyms) passage.synonyms = listed_words(row.cells[i]);
    const bool needs_label = header.size() > 2 && !header[i].empty() && !is_label_among(header[i], meaning_labels);
    said.push_back(needs_label ? fmt::format("{}: {}", header[i], row.cells[i]) : row.cells[i]);
  }
  passage.text = join(said, "; ");
  if (passage.text.empty() && !passage.defines_name) return {Passage::Kind::prose, row.line, passage.value};
  return passage;
}

bool says_nothing(const Passage& passage) {
  using enum Passage::Kind;
  const bool is_labelled = passage.kind != prose && passage.kind != code && passage.kind != query;
  return passage.text.empty() || (is_labelled && passage.kind != definition && passage.value.empty());
}

}  // namespace

std::string_view file_title(std::string_view file) {
  file.remove_prefix(file.rfind('/') + 1);
  return file.substr(0, file.rfind('.'));
}

bool is_overview_file(std::string_view file) { return is_label_among(file_title(file), overview_labels); }

std::vector<Section> read_sections(const std::string& file, std::string_view markdown) {
  using enum MarkdownBlock::Kind;
  constexpr std::size_t longest_heading = 400;  // A paragraph above a line of dashes is a heading to Markdown.
  const bool file_is_overview = is_overview_file(file);
  std::vector<Section> sections{{.file = file, .is_overview = file_is_overview}};
  std::vector<unsigned> levels;
  std::vector<std::string> header;
  std::string last_table;
  for (const MarkdownBlock& block : read_markdown(markdown)) {
    std::vector<Passage>& passages = sections.back().passages;
    if (block.kind != row) header = block.cells;
    if (block.kind == row) header.resize(block.cells.size());  // An empty header is no block.
    if (block.kind == paragraph || (block.kind == heading && block.text.size() > longest_heading)) {
      add_paragraph(block, passages);
      continue;
    }
    if (block.kind == row) passages.push_back(row_passage(block, header, last_table));
    if (block.kind == code) {
      passages.push_back({is_saved_query(block) ? Passage::Kind::query : Passage::Kind::code, block.line, block.text});
    }
    if (block.kind != heading) continue;
    while (!levels.empty() && levels.back() >= block.level) levels.pop_back();
    Section next{file, sections.back().headings, file_is_overview || is_label_among(block.text, overview_labels)};
    next.headings.resize(levels.size());
    next.headings.push_back({block.text, block.line});
    levels.push_back(block.level);
    sections.push_back(std::move(next));
  }
  for (Section& section : sections) {
    std::erase_if(section.passages, says_nothing);
    for (Passage& passage : section.passages) {
      if (passage.kind == Passage::Kind::synonyms) passage.synonyms = listed_words(passage.value);
    }
  }
  std::erase_if(sections, [](const Section& section) { return section.passages.empty(); });
  return sections;
}

}  // namespace sqlscout::schema_index
