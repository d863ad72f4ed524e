#include "support/saved_notes.hpp"

#include <filesystem>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace sqlscout {
namespace {

// One line that Markdown reads back as this text. Only what could be taken for markup is escaped, since people edit it.
std::string markdown_line(std::string_view text) {
  std::string line;
  text = trim(text);
  if (std::string_view("#>-+~_").contains(text.front()) || text.starts_with("```")) line += '\\';
  bool in_code = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '`') in_code = !in_code && text.find('`', i + 1) != std::string_view::npos;
    if (!in_code && std::string_view("\\*<&[").contains(text[i])) line += '\\';
    line += is_ascii_space(text[i]) ? ' ' : text[i];
  }
  return line;
}

std::string save_entry(const std::string& folder, std::string_view kind, const std::string& markdown) {
  if (folder.empty()) fail(ErrorKind::configuration, "There is no notes folder to save to. Set SQLSCOUT_NOTES.");
  if (!is_valid_utf8(markdown)) fail(ErrorKind::invalid_argument, "A note must be UTF-8 text.");
  std::string path =
      std::filesystem::path(folder) / "saved" / fmt::format("{}-{:016x}.md", kind, std::hash<std::string>()(markdown));
  write_new_file(path, markdown);
  return path;
}

}  // namespace

std::string save_question(const std::string& folder, std::string_view question, std::string_view sql) {
  if (trim(question).empty() || trim(sql).empty()) fail(ErrorKind::invalid_argument, "Give a question and its SQL.");
  std::string fence = "```";
  while (sql.contains(fence)) fence += fence;
  return save_entry(folder, "question",
                    fmt::format("Question: {0}\n\n{1}sql\n{2}\n{1}\n", markdown_line(question), fence, trim(sql)));
}

std::string save_correction(const std::string& folder, std::string_view correction) {
  if (trim(correction).empty()) fail(ErrorKind::invalid_argument, "Say what should be remembered.");
  return save_entry(folder, "correction", fmt::format("# Correction\n\n{}\n", markdown_line(correction)));
}

}  // namespace sqlscout
