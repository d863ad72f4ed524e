#include "host/attachments/attachment.hpp"

#include <unicode/unistr.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>

#include "host/attachments/delimited.hpp"
#include "host/attachments/workbook.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{64} << 20U;

// Read in steps, since the path may be a pipe.
std::string attached_bytes(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  for (std::string block(std::size_t{1} << 16U, '\0'); file && bytes.size() <= max_file_bytes;) {
    file.read(block.data(), std::ssize(block));
    bytes.append(block, 0, static_cast<std::size_t>(file.gcount()));
  }
  if (bytes.size() > max_file_bytes) {
    fail(ErrorKind::invalid_argument, "it is larger than {} MiB. Attach the part that matters.", max_file_bytes >> 20U);
  }
  if (!file.eof()) fail(ErrorKind::invalid_argument, "{}. Check the path.", std::generic_category().message(errno));
  return bytes;
}

void refuse_other_formats(std::string_view bytes, std::string_view extension) {
  using namespace std::string_view_literals;
  // Office's older container, which also wraps every workbook that has a password.
  if (bytes.starts_with("\xD0\xCF\x11\xE0")) {
    if (bytes.contains("E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e"sv)) {
      fail(ErrorKind::invalid_argument, "it is encrypted. Save a copy without the password.");
    }
    fail(ErrorKind::invalid_argument, "it has Office's old format (.xls or .doc). Save it as xlsx, CSV or text.");
  }
  if (bytes.starts_with("%PDF-")) fail(ErrorKind::invalid_argument, "it is a PDF. Save its text as a text file.");
  if (extension == ".xlsx" && !bytes.empty()) {
    fail(ErrorKind::invalid_argument,
         "it is named .xlsx, but is no workbook. Open it in a spreadsheet and save it again.");
  }
}

// UTF-8 with line feeds. Only a byte-order mark tells of another encoding: a guess would garble names in silence.
std::string decoded_text(std::string_view bytes) {
  std::string converted;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    bytes = icu::UnicodeString(bytes.data(), static_cast<std::int32_t>(bytes.size()), "UTF-16").toUTF8String(converted);
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (bytes.contains('\0')) {
    fail(ErrorKind::invalid_argument,
         "it is not text, or is UTF-16 without a byte-order mark. Attach UTF-8 text, Markdown, CSV or xlsx.");
  }
  if (!is_valid_utf8(bytes)) {
    fail(
        ErrorKind::invalid_argument,
        "its encoding is not UTF-8 (GBK or Windows-1252, perhaps). Save it as UTF-8: in Excel, \"CSV UTF-8\" or xlsx.");
  }
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (!bytes.substr(i).starts_with("\r\n")) text += bytes[i] == '\r' ? '\n' : bytes[i];
  }
  return text;
}

Excerpt read_lines(std::string_view text, std::size_t max_bytes) {
  Excerpt excerpt(max_bytes, "lines");
  text = text.substr(0, text.find_last_not_of(" \t\n") + 1);
  text.remove_prefix(std::min(text.find_first_not_of('\n'), text.size()));
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    excerpt.add_line(line);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return excerpt;
}

Attachment read_content(std::string_view bytes, std::string_view extension, std::size_t max_bytes) {
  if (bytes.starts_with("PK\x03\x04")) return read_workbook(bytes, max_bytes);
  refuse_other_formats(bytes, extension);
  const std::string text = decoded_text(bytes);
  auto excerpt = extension == ".csv" || extension == ".tsv" ? read_delimited(text, max_bytes) : std::nullopt;
  if (!excerpt) excerpt = read_lines(text, max_bytes);
  const std::string extent = excerpt->extent();
  return {.text = excerpt->text(), .cut = extent.empty() ? "" : fmt::format("It was cut to {}.", extent)};
}

}  // namespace

Attachment read_attachment(const std::string& path, std::size_t max_bytes) try {
  const std::filesystem::path file(path);
  Attachment attachment =
      read_content(attached_bytes(path), to_lower(file.extension().string()), std::min(max_bytes, max_file_bytes));
  if (attachment.text.empty() && attachment.cut.empty())
    fail(ErrorKind::invalid_argument, "it is empty. Check that it was saved.");
  attachment.name = file.filename();
  return attachment;
} catch (const Error& error) {
  fail(error.kind(), "Cannot attach {}: {}", path, error.what());
}

}  // namespace sqlscout::host
