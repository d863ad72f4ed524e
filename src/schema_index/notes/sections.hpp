// A notes file as its author structured it, before any name in it is looked up. docs/notes.md describes the format.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sqlscout::schema_index {

// A paragraph, list item, labelled line, table row or code block: the unit that is served or withheld.
struct Passage {
  enum class Kind : std::uint8_t { prose, code, query, about, synonyms, metric, join, filter, question, definition };

  Kind kind = Kind::prose;
  std::size_t line = 1;
  std::string text;
  std::string value;                  // What follows a label, or the name that a dictionary's row defines.
  std::vector<std::string> synonyms;  // From a label, or from a dictionary's column of them.
  bool defines_name = false;          // The dictionary's header says that `value` is a table or a column.
};

struct Heading {
  std::string text;
  std::size_t line = 1;
};

struct Section {
  std::string file;               // Relative to the notes folder.
  std::vector<Heading> headings;  // From the outermost to its own. None before a file's first.
  bool is_overview = false;
  std::vector<Passage> passages;
};

// Only the sections that say something.
std::vector<Section> read_sections(const std::string& file, std::string_view markdown);

// "orders" for "shop/orders.md".
std::string_view file_title(std::string_view file);
bool is_overview_file(std::string_view file);

}  // namespace sqlscout::schema_index
