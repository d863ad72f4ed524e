#include "harness/scratch_file.hpp"
#include "tools/caller.hpp"
#include "tools/csv_export.hpp"

namespace sqlscout::test {
namespace {

std::string exported(const Settings& settings, const std::string& sql) {
  std::string text;
  tools::CsvExport csv([&](std::string_view rows) { text += rows; });
  tools::Toolbox(settings).stream(sql, csv, {});
  csv.flush();
  return text;
}

TEST_CASE("export: every kind of value has one form, and no text is a formula") {
  const Settings shop{.source = shop_on(GENERATE(from_range(flavours())))};
  CHECK(exported(shop, R"(SELECT NULL AS a, '' AS b, 'NULL' AS c, 'x,"y"\n停' AS d, -1.50 AS e, 'a;b' AS `=f`)") ==
        "a,b,c,d,e,\"'=f\"\r\n,\"\",NULL,\"x,\"\"y\"\"\n停\",-1.50,\"a;b\"\r\n");
  CHECK(exported(shop, "SELECT * FROM `a,b/c%`") ==
        "flags,raw,place\r\n\"b'101'\",\"0x00FF\",\"SRID=3857;POINT(1.5 2)\"\r\n");
  CHECK(exported(shop, "SELECT NULL AS a") == "a\r\n\"\"\r\n");
  CHECK(exported(shop, "SELECT '-12.5' AS a, 'a=b' AS b") == "a,b\r\n-12.5,a=b\r\n");
  for (const std::string formula : {"=1+1", "+8613800000000", "-2+3", "@SUM(A1)", " \t=1", "\r=1", "＝1", "　=1"}) {
    CHECK(exported(shop, "SELECT '" + formula + "' AS a") == "a\r\n\"'" + formula + "\"\r\n");
  }
}

TEST_CASE("export: the limits of a reply do not hold, but the guard and the audit log do") {
  const ScratchFile log;
  Settings settings{.source = shop_on(Flavour::mariadb), .audit = {.file = log.path()}};
  settings.source.limits.max_rows = 1;
  settings.source.limits.max_result_bytes = 500;
  const std::string wide(1000, 'x');
  CHECK(exported(settings, "SELECT REPEAT('x', 1000) AS a FROM customers") ==
        fmt::format("a\r\n{0}\r\n{0}\r\n{0}\r\n", wide));
  CHECK_THAT(log.text(), has(R"("tool":"export")") && has(R"("verdict":"ok","rows":3)"));

  CHECK_THROWS_AS(exported(settings, "DELETE FROM orders"), Error);
  CHECK_THAT(log.text(), has(R"("verdict":"refused")"));
  settings.source.policy.protect = {"customers.name"};
  CHECK_THAT(exported(settings, "SELECT * FROM customers"), has("id") && !has("Ada"));
}

}  // namespace
}  // namespace sqlscout::test
