#include "support/files.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <system_error>

#include "support/error.hpp"
#include "support/text.hpp"

namespace sqlscout {

std::string read_text_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::is_directory(path)) {
    fail(ErrorKind::configuration, "Cannot read {}: {}. Check the path.", path,
         std::generic_category().message(file ? EISDIR : errno));
  }
  std::ostringstream content;
  content << file.rdbuf();
  std::string text = std::move(content).str();
  if (!is_valid_utf8(text)) fail(ErrorKind::configuration, "{} is not UTF-8 text. Save it again as UTF-8.", path);
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  return text;
}

}  // namespace sqlscout
