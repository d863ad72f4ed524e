#include "host/attachments/attachment.hpp"

#include <fmt/core.h>
#include <zip.h>

#include <map>

#include "harness/catch.hpp"
#include "harness/scratch_folder.hpp"
#include "host/attachments/cell_format.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

using namespace std::string_literals;
using test::has;
using ZipParts = std::map<std::string, std::string>;

Attachment attached(const std::string& name, const std::string& bytes, std::size_t budget = 1000) {
  const test::ScratchFolder folder;
  folder.write(name, bytes);
  return read_attachment(folder.path() + "/" + name, budget);
}

std::string zipped(const ZipParts& parts) {
  const test::ScratchFolder folder;
  const std::string path = folder.path() + "/z";
  zip_t* const archive = zip_open(path.c_str(), ZIP_CREATE, nullptr);
  for (const auto& [name, text] : parts) {
    zip_file_add(archive, name.c_str(), zip_source_buffer(archive, text.data(), text.size(), 0), 0);
  }
  REQUIRE(zip_close(archive) == 0);
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator(file), {}};
}

// Sheets S1, S2, ... with these rows. Style 1 is a date.
ZipParts workbook_parts(const std::vector<std::string>& sheets, const std::string& properties = "") {
  const auto relation = [](const std::string& id, const std::string& type, const std::string& target) {
    return fmt::format(R"(<Relationship Id="{}" Type="x/{}" Target="{}"/>)", id, type, target);
  };
  ZipParts parts{
      {"_rels/.rels", "<Relationships>" + relation("w", "officeDocument", "xl/workbook.xml") + "</Relationships>"},
      {"xl/styles.xml", R"(<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>)"},
      {"xl/strings.xml", R"(<x:sst><x:si><x:t>id</x:t></x:si><x:si><x:r><x:t>张</x:t></x:r><x:r><x:t> </x:t></x:r>)"
                         R"(<x:r><x:t>三, Jr</x:t></x:r><x:rPh><x:t>zhang</x:t></x:rPh></x:si></x:sst>)"}};
  std::string relations = relation("a", "styles", "styles.xml") + relation("b", "sharedStrings", "/xl/strings.xml");
  std::string list;
  for (std::size_t i = 1; i <= sheets.size(); ++i) {
    const std::string name = fmt::format("S{}", i);
    list += fmt::format(R"(<sheet name="{0}" r:id="{0}"{1}/>)", name,
                        sheets[i - 1].contains("hide") ? R"( state="hidden")" : "");
    relations += relation(name, "worksheet", name + ".xml");
    parts["xl/" + name + ".xml"] = "<worksheet><sheetData>" + sheets[i - 1] + "</sheetData></worksheet>";
  }
  parts["xl/workbook.xml"] = "<workbook>" + properties + "<sheets>" + list + "</sheets></workbook>";
  parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + relations + "</Relationships>";
  return parts;
}

Attachment attached_book(const ZipParts& parts, std::size_t budget = 1000) {
  return attached("b.xlsx", zipped(parts), budget);
}

TEST_CASE("attachment gives one table however its CSV was saved") {
  for (const std::string& saved : {
           "id,name\n007,\"Li, A\"\n"s,
           "\xEF\xBB\xBFid,name\r\n007,\"Li, A\""s,
           "id;name\r007;Li, A\r"s,
           "sep=;\r\nid;name\r\n007;Li, A\r\n"s,
           "id\tname\t\n\t\t\n\n007\tLi, A\t\n"s,
           "\"id\" | \"name\"\n007 | Li, A\n"s,
           "\xFF\xFEi\0d\0\t\0n\0a\0m\0e\0\n\0\x30\0\x30\0\x37\0\t\0L\0i\0,\0 \0A\0"s,
           "\xFE\xFF\0i\0d\0\t\0n\0a\0m\0e\0\n\0\x30\0\x30\0\x37\0\t\0L\0i\0,\0 \0A"s,
       }) {
    INFO(saved);
    const Attachment file = attached("list.CSV", saved);
    CHECK(file.name == "list.CSV");
    CHECK(file.text == "id,name\n007,\"Li, A\"\n");
    CHECK(file.cut.empty());
  }
  CHECK(attached("a.csv", "Sales, May\n\nk;n\na;1,5\nb;2,5\n").text == "\"Sales, May\"\nk,n\na,\"1,5\"\nb,\"2,5\"\n");
  CHECK(attached("a.csv", "tag\na;b\nc\n").text == "tag\na;b\nc\n");
}

TEST_CASE("attachment passes on text, and CSV with broken quotes, as it stands") {
  CHECK(attached("a.md", "# A;b\r\n\r\n  c;d\r\n").text == "# A;b\n\n  c;d\n");
  CHECK(attached("a.tsv", "\"Big\" shop\t1\nb\t2\n").text == "\"Big\" shop\t1\nb\t2\n");
  CHECK(attached("a.csv", "a,\"open\nb,2\n").text == "a,\"open\nb,2\n");
}

TEST_CASE("attachment is cut between rows, and says so") {
  const Attachment file = attached("a.csv", "id,n\n1,\"a\nb\"\n2,22222\n3,3\n", 19);
  CHECK(file.text == "id,n\n1,\"a\nb\"\n");
  CHECK(file.cut == "It was cut to the first 2 of 4 rows.");
  CHECK(attached("a.txt", "一二三四五", 8).text == "一二");

  const std::string book = zipped(
      workbook_parts({R"(<row><c t="s"><v>1</v></c><c t="s"><v>1</v></c></row>)", "<row><c><v>1</v></c></row>"}));
  for (const auto& [name, bytes] :
       ZipParts{{"a.txt", "一二三四五\n六\n"}, {"a.csv", "一;二\n三;四\n"}, {"a.xlsx", book}}) {
    const std::string whole = attached(name, bytes).text;
    for (std::size_t budget = 0; budget < whole.size(); ++budget) {
      const Attachment part = attached(name, bytes, budget);
      CHECK(part.text.size() <= budget);
      CHECK(is_valid_utf8(part.text));
      CHECK_THAT(part.cut, has("cut"));
    }
  }
}

TEST_CASE("attachment reads a workbook's cells") {
  const Attachment file = attached_book(workbook_parts(
      {R"(<row><c r="A1" t="s"><v>0</v></c><c r="C1" t="s"><v>1</v></c><c r="XFD1" s="1"/></row><row r="2"/>)"
       R"(<row><c t="inlineStr"><is><t>a_x000A_b_x005F_x0041_</t></is></c><c s="1"><v>45658</v></c><c t="b"><v>1</v></c></row>)"
       R"(<row><c><f>A1</f><v>0.30000000000000004</v></c><c t="str"><f>B1</f><v>x</v></c><c t="e"><v>#N/A</v></c></row>)",
       "", "<row><c><v>9007199254740993</v></c></row>"}));
  CHECK(file.text == "# S1\nid,,\"张 三, Jr\"\n\"a\nb_x0041_\",2025-01-01,TRUE\n0.3,x,#N/A\n# S3\n9007199254740993\n");
  CHECK(file.cut.empty());
  CHECK(attached_book(workbook_parts({R"(<row><c s="1"><v>44196</v></c></row>)"}, R"(<workbookPr date1904="1"/>)"))
            .text == "# S1\n2025-01-01\n");
}

TEST_CASE("attachment says what a workbook lacks") {
  const Attachment file =
      attached_book(workbook_parts({"<row><c><v>1.10101199003071E+17</v></c><c><f>SUM(A1)</f><v/></c></row>",
                                    R"(<row><c t="str"><v>hide</v></c></row>)"}));
  CHECK(file.text == "# S1\n110101199003071000,=SUM(A1)\n");
  CHECK_THAT(file.cut, has("Hidden sheets") && has("15 digits") && has("without a value"));

  std::string rows;
  for (int i = 0; i < 100; ++i) rows += "<row><c><v>1000</v></c></row>";
  const Attachment shared = attached_book(workbook_parts({rows, "<row><c><v>7</v></c></row>"}), 30);
  CHECK(shared.text == "# S1\n1000\n1000\n1000\n# S2\n7\n");
  CHECK(shared.cut == "It was cut to the first 3 of 100 rows of sheet \"S1\".");
}

TEST_CASE("attachment numbers follow their formats") {
  for (const auto& [stored, code, shown] : std::vector<std::array<std::string, 3>>{
           {"45658.5", "m/d/yy h:mm", "2025-01-01 12:00:00"},
           {"45658.999999999", R"(yyyy"年"m"月")", "2025-01-02"},
           {"45658", "[$-409]mmm;@", "2025-01-01"},
           {"59", "d", "1900-02-28"},
           {"61", "d", "1900-03-01"},
           {"0.75", "h:mm AM/PM", "18:00:00"},
           {"1.5", "[h]:mm", "36:00:00"},
           {"-1", "d", "-1"},
           {"1e300", "d", "1e+300"},
           {"0.075", "0.0%", "7.5%"},
           {"501", "00000", "00501"},
           {"-1234.567", R"([Red]#,##0.00" days"\h_m)", "-1234.567"},
           {"1.5E-7", "0.00E+00", "0.00000015"},
           {"0.0", "General", "0"},
       }) {
    CHECK(formatted_number(stored, custom_format(code), false) == shown);
  }
  CHECK(formatted_number("45658", built_in_format(31), false) == "2025-01-01");
}

TEST_CASE("attachment refusals name the cause") {
  CHECK_THROWS_WITH(attached("a.csv", "\xD0\xD5\xC3\xFB,1\n"), has("a.csv") && has("GBK"));
  CHECK_THROWS_WITH(attached("a.csv", "a\0,\0"s), has("UTF-16"));
  CHECK_THROWS_WITH(attached("a.csv", "\n,,\n"), has("empty"));
  CHECK_THROWS_WITH(attached("a.pdf", "%PDF-1.7"), has("PDF"));
  CHECK_THROWS_WITH(attached("a.xls", "\xD0\xCF\x11\xE0"), has("old format"));
  CHECK_THROWS_WITH(attached("a.xlsx",
                             "\xD0\xCF\x11\xE0"
                             "E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e\0"s),
                    has("encrypted"));
  CHECK_THROWS_WITH(attached("a.xlsx", "<html>"), has("no workbook"));
  CHECK_THROWS_WITH(attached("a.ods", zipped({{"content.xml", "<a/>"}})), has("no xlsx workbook"));
  CHECK_THROWS_WITH(attached_book(workbook_parts({"<row>"})), has("damaged"));
  CHECK_THROWS_WITH(attached_book(workbook_parts({R"(<row><c t="s"><v>2</v></c></row>)"})), has("damaged"));
  CHECK_THROWS_WITH(attached_book(workbook_parts({R"(<row><c r="ZZZZZZZZZZZZZZZZ1"/></row>)"})), has("columns"));
  CHECK_THROWS_WITH(attached_book(workbook_parts({std::string(5'000'000, ' ')})), has("unpacks to more"));

  const test::ScratchFolder folder;
  CHECK_THROWS_WITH(read_attachment(folder.path(), 9), has("Is a directory"));
  CHECK_THROWS_WITH(read_attachment(folder.path() + "/large", 9), has("No such file"));
  folder.write("large", "");
  std::filesystem::resize_file(folder.path() + "/large", 65U << 20U);
  CHECK_THROWS_WITH(read_attachment(folder.path() + "/large", 9), has("larger than 64 MiB"));
}

TEST_CASE("attachment never misreads a workbook with a damaged byte") {
  const std::string book = zipped(workbook_parts({R"(<row><c s="1"><v>45658</v></c><c t="s"><v>0</v></c></row>)"}));
  for (std::size_t at = 0; at < book.size(); ++at) {
    std::string damaged = book;
    damaged[at] = static_cast<char>(~damaged[at]);
    std::string outcome;
    try {
      outcome = attached("b.xlsx", damaged).text;
    } catch (const std::runtime_error& error) {
      outcome = error.what();
    }
    CHECK_THAT(outcome, has("# S1\n2025-01-01,id\n") || has("Cannot attach"));
  }
}

}  // namespace
}  // namespace sqlscout::host
