// Markdown as a flat list of blocks. Only markdown.cpp sees md4c.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sqlscout::schema_index {

struct MarkdownBlock {
  enum class Kind : std::uint8_t { heading, paragraph, code, header_row, row };

  Kind kind = Kind::paragraph;
  std::size_t line = 1;
  unsigned level = 0;    // Of a heading.
  std::string marker;    // Of a list item: "- ", "2. ".
  std::string language;  // Of code.
  std::string text;      // Code spans keep their backticks. Bold type, link targets and comments are gone.
  std::vector<std::string> cells;
};

// Leaves out front matter and empty blocks.
std::vector<MarkdownBlock> read_markdown(std::string_view text);

}  // namespace sqlscout::schema_index
