#include "schema_index/notes/markdown.hpp"

#include <md4c.h>

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"

namespace sqlscout::schema_index {
namespace {

std::size_t front_matter_size(std::string_view text) {
  const std::string_view fence = trim(text.substr(0, text.find('\n')));
  if (fence != "---" && fence != "+++") return 0;
  const std::size_t start = text.find('\n') + 1;
  // A rule at the top of a page is followed by a blank line or by prose, not by "key:".
  const std::string_view first = text.substr(start, text.find('\n', start) - start);
  if (first.starts_with('#') || first.find_first_of(":=") == std::string_view::npos) return 0;
  const std::size_t end = text.find(fmt::format("\n{}", fence), start);
  return end == std::string_view::npos ? 0 : end + 1 + fence.size();
}

std::string with_line_feeds(std::string_view text) {
  std::string fed(text);
  for (std::size_t i = 0; i < fed.size(); ++i) {
    if (fed[i] == '\r' && fed[i + 1] != '\n') fed[i] = '\n';
  }
  return fed;
}

// GitHub takes |-|:-:| below a table's header, but md4c 0.4 needs three dashes in each cell.
std::string with_wide_table_rules(std::string_view text) {
  std::string wide;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    const bool is_rule = line.contains('|') && line.find_first_not_of("|-: \t\r\n") == std::string_view::npos;
    for (const char c : line) {
      if (is_rule && c == '-' && !wide.ends_with('-')) wide += "--";
      wide += c;
    }
    text.remove_prefix(line.size());
  }
  return wide;
}

std::string_view decoded_entity(std::string_view entity) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 6> common{
      {{"&lt;", "<"}, {"&gt;", ">"}, {"&amp;", "&"}, {"&quot;", "\""}, {"&#39;", "'"}, {"&nbsp;", " "}}};
  const auto* found = std::ranges::find_if(common, [&](const auto& pair) { return pair.first == entity; });
  return found == common.end() ? entity : found->second;
}

std::string without_tags(std::string_view html) {
  std::string text;
  while (true) {
    const std::size_t open = html.find('<');
    text += html.substr(0, open);
    if (open == std::string_view::npos) return text;
    const std::string_view closer = html.substr(open).starts_with("<!--") ? "-->" : ">";
    const std::size_t close = html.find(closer, open);
    if (close == std::string_view::npos) return text;
    if (!text.ends_with(' ')) text += ' ';
    html.remove_prefix(close + closer.size());
  }
}

class BlockCollector {
 public:
  explicit BlockCollector(std::string_view source) : source_(source), counted_(source.data()) {}

  void enter(MD_BLOCKTYPE type, const void* detail) {
    using enum MarkdownBlock::Kind;
    if (type == MD_BLOCK_TH || type == MD_BLOCK_TD) {
      open_.kind = type == MD_BLOCK_TH ? header_row : row;
      return;
    }
    close();
    if (type == MD_BLOCK_UL) next_numbers_.push_back(-1);
    if (type == MD_BLOCK_OL) next_numbers_.push_back(static_cast<const MD_BLOCK_OL_DETAIL*>(detail)->start);
    if (type == MD_BLOCK_LI) marker_ = next_numbers_.back() < 0 ? "- " : fmt::format("{}. ", next_numbers_.back()++);
    if (type == MD_BLOCK_H) open_ = {.kind = heading, .level = static_cast<const MD_BLOCK_H_DETAIL*>(detail)->level};
    if (type == MD_BLOCK_CODE) {
      const MD_ATTRIBUTE& language = static_cast<const MD_BLOCK_CODE_DETAIL*>(detail)->lang;
      open_ = {.kind = code, .language = to_lower({language.text, language.size})};
    }
  }

  void leave(MD_BLOCKTYPE type) {
    if (type == MD_BLOCK_TH || type == MD_BLOCK_TD) {
      open_.cells.emplace_back(trim(std::exchange(open_.text, {})));
      return;
    }
    if (type == MD_BLOCK_HTML) open_.text = without_tags(open_.text);
    close();
    if (type == MD_BLOCK_UL || type == MD_BLOCK_OL) next_numbers_.pop_back();
    if (type == MD_BLOCK_LI) marker_.clear();
  }

  void mark(MD_SPANTYPE type) {
    if (type == MD_SPAN_CODE) open_.text += '`';
    if (type == MD_SPAN_EM) open_.text += '*';  // To Markdown, the middle of a*b + c*d is emphasis.
  }

  void add(MD_TEXTTYPE type, std::string_view text) {
    // Most text points into the source, which is md4c's only sign of position.
    if (!is_placed_ && std::less_equal()(counted_, text.data()) && std::less()(text.data(), source_.end())) {
      line_ += static_cast<std::size_t>(std::count(counted_, text.begin(), '\n'));
      counted_ = text.data();
      is_placed_ = true;
    }
    if (type == MD_TEXT_HTML && (in_comment_ || text.starts_with("<!--"))) {
      const std::size_t end = text.find("-->");
      in_comment_ = end == std::string_view::npos;
      if (!in_comment_) open_.text += text.substr(end + 3);
    } else if (type == MD_TEXT_HTML && text.starts_with("<br")) {
      open_.text += ' ';
    } else if (type != MD_TEXT_NULLCHAR) {
      open_.text += type == MD_TEXT_ENTITY ? decoded_entity(text) : text;
    }
  }

  std::vector<MarkdownBlock> blocks;

 private:
  void close() {
    open_.text = std::string(trim(open_.text));
    if (!open_.text.empty() || !std::ranges::all_of(open_.cells, &std::string::empty)) {
      open_.line = line_;
      open_.marker = std::exchange(marker_, {});
      blocks.push_back(std::move(open_));
    }
    open_ = {};
    is_placed_ = in_comment_ = false;
  }

  std::string_view source_;
  const char* counted_;  // `line_` is the line of this byte.
  std::size_t line_ = 1;
  MarkdownBlock open_;
  bool is_placed_ = false;
  bool in_comment_ = false;
  std::string marker_;
  std::vector<std::int64_t> next_numbers_;  // Of the open lists; negative for bullets.
};

BlockCollector& collector_at(void* address) { return *static_cast<BlockCollector*>(address); }

}  // namespace

std::vector<MarkdownBlock> read_markdown(std::string_view text) {
  const auto on_span = [](MD_SPANTYPE type, void* /*detail*/, void* self) {
    collector_at(self).mark(type);
    return 0;
  };
  MD_PARSER parser{};
  parser.flags = MD_FLAG_TABLES | MD_FLAG_PERMISSIVEATXHEADERS;
  parser.enter_span = parser.leave_span = on_span;
  parser.enter_block = [](MD_BLOCKTYPE type, void* detail, void* self) {
    collector_at(self).enter(type, detail);
    return 0;
  };
  parser.leave_block = [](MD_BLOCKTYPE type, void* /*detail*/, void* self) {
    collector_at(self).leave(type);
    return 0;
  };
  parser.text = [](MD_TEXTTYPE type, const MD_CHAR* start, MD_SIZE size, void* self) {
    collector_at(self).add(type, {start, size});
    return 0;
  };
  const std::string source = with_wide_table_rules(with_line_feeds(text));
  BlockCollector collector(source);
  const std::string_view body = std::string_view(source).substr(front_matter_size(source));
  if (md_parse(body.data(), static_cast<MD_SIZE>(body.size()), &parser, &collector) != 0) {
    fail(ErrorKind::configuration, "It cannot be read as Markdown. Split it into smaller files.");
  }
  return std::move(collector.blocks);
}

}  // namespace sqlscout::schema_index
