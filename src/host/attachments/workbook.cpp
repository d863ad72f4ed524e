#include "host/attachments/workbook.hpp"

#include <unicode/unistr.h>

#include <algorithm>
#include <deque>
#include <vector>

#include "host/attachments/cell_format.hpp"
#include "host/attachments/excerpt.hpp"
#include "host/attachments/package.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

constexpr std::size_t max_sheets = 1000;
constexpr std::size_t max_columns = 16'384;  // Excel's own.

// A character that XML cannot hold is written as _x000D_. Carriage returns are dropped, as they are from text files.
std::string unescaped_cell(std::string_view text) {
  std::string plain;
  for (auto at = text.find("_x"); at != std::string_view::npos && at + 7 <= text.size(); at = text.find("_x")) {
    std::uint16_t code = 0;
    const char* const end = text.data() + at + 6;
    const bool is_escape = *end == '_' && std::from_chars(end - 4, end, code, 16).ptr == end;
    plain += text.substr(0, is_escape ? at : at + 1);
    if (is_escape && code != 0) icu::UnicodeString(static_cast<char16_t>(code)).toUTF8String(plain);
    text.remove_prefix(at + (is_escape ? 7 : 1));
  }
  std::erase(plain.append(text), '\r');
  return plain;
}

// Joins runs of differently styled text, and leaves out the phonetic guides beside them.
std::string rich_text(pugi::xml_node item) {
  std::string text;
  for (const pugi::xml_node part : item) {
    if (is_called(part, "t")) text += part.text().get();
    if (is_called(part, "r")) text += child_called(part, "t").text().get();
  }
  return unescaped_cell(text);
}

// 1 for the "B" of "B7". Without a reference, a cell follows the one before.
std::size_t column_of(std::string_view reference, std::size_t next) {
  std::size_t number = 0;
  for (std::size_t i = 0; i < reference.size() && is_ascii_letter(reference[i]) && number <= max_columns; ++i) {
    number = number * 26 + static_cast<std::size_t>(ascii_upper(reference[i]) - 'A' + 1);
  }
  const std::size_t column = number == 0 ? next : number - 1;
  if (column >= max_columns) fail(ErrorKind::invalid_argument, "it has over {} columns. Save it again.", max_columns);
  return column;
}

class SheetReader {
 public:
  explicit SheetReader(bool from_1904) : from_1904_(from_1904) {}

  void read_strings(pugi::xml_node list) {
    for (const pugi::xml_node item : list) strings_.push_back(rich_text(item));
  }

  void read_styles(pugi::xml_node styles) {
    std::map<unsigned, CellFormat> custom;
    for (const pugi::xml_node format : child_called(styles, "numFmts")) {
      custom[format.attribute("numFmtId").as_uint()] = custom_format(format.attribute("formatCode").value());
    }
    for (const pugi::xml_node style : child_called(styles, "cellXfs")) {
      const unsigned id = style.attribute("numFmtId").as_uint();
      formats_.push_back(custom.contains(id) ? custom[id] : built_in_format(id));
    }
  }

  void read_rows(pugi::xml_node sheet, Excerpt& excerpt) {
    std::vector<std::string_view> cells(max_columns);
    std::vector<std::size_t> filled;
    for (const pugi::xml_node row : child_called(sheet, "sheetData")) {
      std::size_t next = 0;
      for (const pugi::xml_node cell : row) {
        if (!is_called(cell, "c")) continue;
        const std::size_t column = column_of(cell.attribute("r").value(), next);
        cells[column] = cell_text(cell);
        if (!trim(cells[column]).empty()) {
          filled.push_back(column);
        } else {
          cells[column] = {};
        }
        next = column + 1;
      }
      if (!filled.empty()) excerpt.add_row(std::span(cells).first(std::ranges::max(filled) + 1));
      for (const std::size_t column : filled) cells[column] = {};
      filled.clear();
      row_texts_.clear();
    }
  }

  // What the file itself lacks, as sentences.
  [[nodiscard]] std::vector<std::string> losses() const {
    std::vector<std::string> sentences;
    if (!long_number_.empty()) {
      sentences.push_back(fmt::format(
          "A spreadsheet keeps 15 digits of a number, so {} may have lost its last ones. Store long ids as text.",
          long_number_));
    }
    if (has_bare_formula_)
      sentences.emplace_back("Some formulas were saved without a value, and are given as formulas.");
    return sentences;
  }

 private:
  // Shared strings are not copied: a small file may refer to a long one millions of times.
  std::string_view cell_text(pugi::xml_node cell) {
    const std::string_view type = cell.attribute("t").value();
    const std::string_view value = child_called(cell, "v").text().get();
    if (type == "inlineStr") return row_texts_.emplace_back(rich_text(child_called(cell, "is")));
    if (type == "str") return row_texts_.emplace_back(unescaped_cell(value));
    if (value.empty()) {
      const pugi::xml_node formula = child_called(cell, "f");
      if (!formula) return {};
      has_bare_formula_ = true;
      return row_texts_.emplace_back(fmt::format("={}", formula.text().get()));
    }
    if (type == "s") {
      const std::size_t index = parse_number<std::size_t>(trim(value)).value_or(strings_.size());
      if (index >= strings_.size())
        fail(ErrorKind::invalid_argument, "it is damaged (a cell's text is missing). Save it again.");
      return strings_[index];
    }
    if (type == "b") return value == "1" || value == "true" ? "TRUE" : "FALSE";
    if (type == "e" || type == "d") return value;
    const std::size_t style = cell.attribute("s").as_uint();
    const std::string& number = row_texts_.emplace_back(
        formatted_number(trim(value), style < formats_.size() ? formats_[style] : CellFormat{}, from_1904_));
    if (long_number_.empty() && number.size() > 15 && !number.starts_with('0') &&
        std::ranges::all_of(number, is_ascii_digit) && number.find_first_not_of('0', 15) == std::string::npos) {
      long_number_ = utf8_prefix(number, 40);
    }
    return number;
  }

  bool from_1904_;
  std::vector<std::string> strings_;
  std::vector<CellFormat> formats_;
  std::deque<std::string> row_texts_;  // Owns the row's other cells.
  std::string long_number_;
  bool has_bare_formula_ = false;
};

struct Sheet {
  std::string name;
  std::string part;
  std::size_t size = 0;
  std::string text;
  std::string extent;
};

std::string workbook_part(Package& package) {
  for (const auto& [id, relation] : package.relations_of("")) {
    if (relation.type == "officeDocument" && relation.part.ends_with(".xml")) return relation.part;
  }
  return {};
}

// The smallest first, so that what they leave of their share goes to the larger.
void fill_sheets(std::vector<Sheet>& sheets, Package& package, SheetReader& reader, std::size_t room) {
  std::vector<Sheet*> waiting;
  waiting.reserve(sheets.size());
  for (Sheet& sheet : sheets) waiting.push_back(&sheet);
  std::ranges::stable_sort(waiting, std::greater(), &Sheet::size);
  for (; !waiting.empty(); waiting.pop_back()) {
    Sheet& sheet = *waiting.back();
    const std::string heading = fmt::format("# {}\n", sheet.name);
    const std::size_t share = room / waiting.size();
    Excerpt excerpt(share - std::min(share, heading.size()), "rows");
    reader.read_rows(package.read(sheet.part).document_element(), excerpt);
    if (!excerpt.text().empty()) sheet.text = heading + excerpt.text();
    if (!sheet.text.empty() && !sheet.text.ends_with('\n')) {
      sheet.text = std::string(utf8_prefix(sheet.text, sheet.text.size() - 1)) + '\n';
    }
    sheet.extent = excerpt.extent();
    room -= sheet.text.size();
  }
}

}  // namespace

Attachment read_workbook(std::string_view bytes, std::size_t max_bytes) {
  Package package(bytes);
  const std::string part = workbook_part(package);
  const pugi::xml_document document = part.empty() ? pugi::xml_document() : package.read(part);
  const pugi::xml_node book = document.document_element();
  if (!is_called(book, "workbook")) {
    fail(ErrorKind::invalid_argument,
         "it is a zip, but no xlsx workbook (docx, ods or xlsb, perhaps). Save it as xlsx, CSV or text.");
  }
  auto relations = package.relations_of(part);
  SheetReader reader(child_called(book, "workbookPr").attribute("date1904").as_bool());
  for (const auto& [id, relation] : relations) {
    if (relation.type == "sharedStrings") reader.read_strings(package.read(relation.part).document_element());
    if (relation.type == "styles") reader.read_styles(package.read(relation.part).document_element());
  }

  std::vector<Sheet> sheets;
  std::size_t hidden = 0;
  for (const pugi::xml_node sheet : child_called(book, "sheets")) {
    const Package::Relation& relation = relations[attribute_called(sheet, "id").value()];
    if (std::string_view(sheet.attribute("state").as_string("visible")) != "visible") {
      ++hidden;
    } else if (relation.type != "chartsheet") {
      if (sheets.size() == max_sheets)
        fail(ErrorKind::invalid_argument, "it has over {} sheets. Save fewer.", max_sheets);
      sheets.push_back({std::string(utf8_prefix(unescaped_cell(sheet.attribute("name").value()), 128)), relation.part,
                        package.size_of(relation.part)});
    }
  }
  fill_sheets(sheets, package, reader, max_bytes);

  Attachment attachment;
  std::vector<std::string> extents;
  for (const Sheet& sheet : sheets) {
    attachment.text += sheet.text;
    if (!sheet.extent.empty()) extents.push_back(fmt::format("{} of sheet \"{}\"", sheet.extent, sheet.name));
  }
  if (!is_valid_utf8(attachment.text))
    fail(ErrorKind::invalid_argument, "it is damaged (its text is not UTF-8). Save it again.");
  if (const std::size_t named = 5; extents.size() > named) {
    extents[named] = fmt::format("the start of {} more sheets", extents.size() - named);
    extents.resize(named + 1);
  }
  std::vector<std::string> missing = reader.losses();
  if (hidden > 0) missing.insert(missing.begin(), fmt::format("Hidden sheets are left out ({}).", hidden));
  if (!extents.empty()) missing.insert(missing.begin(), fmt::format("It was cut to {}.", join(extents, "; ")));
  attachment.cut = join(missing, " ");
  return attachment;
}

}  // namespace sqlscout::host
