#include "host/report/report.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>

#include "host/report/chart_columns.hpp"
#include "host/report/markdown_html.hpp"
#include "support/atomic_file.hpp"
#include "support/embedded.hpp"
#include "support/prompts.hpp"
#include "support/terminal.hpp"

namespace sqlscout {
std::span<const EmbeddedFile> embedded_page();      // The folder page/.
std::span<const EmbeddedFile> embedded_chart_js();  // The system's copy, when the program was built.
}  // namespace sqlscout

namespace sqlscout::host {
namespace {

std::string_view page_file(std::string_view name) {
  return std::ranges::find(embedded_page(), name, &EmbeddedFile::path)->text;
}

// How a Content-Security-Policy names the one inline script or style that it allows.
std::string policy_hash(std::string_view source) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  EVP_Digest(source.data(), source.size(), digest.data(), nullptr, EVP_sha256(), nullptr);
  std::array<unsigned char, 2 * digest.size()> base64{};
  const int size = EVP_EncodeBlock(base64.data(), digest.data(), digest.size());
  return fmt::format("'sha256-{}'", std::string(base64.begin(), base64.begin() + size));
}

std::string remarks_html(std::span<const std::string> remarks, std::string_view style) {
  std::string html;
  for (const std::string& remark : remarks) html += fmt::format("<p class=\"{}\">{}</p>\n", style, html_text(remark));
  return html;
}

std::string chart_html(Chart chart) {
  for (std::string* const text : {&chart.x, &chart.y}) *text = terminal_line(*text);
  for (std::string& label : chart.labels) label = terminal_line(label);
  for (ChartSeries& series : chart.series) {
    series.name = terminal_line(series.name);
    for (auto& value : series.values) {
      if (value) *value = terminal_line(*value);
    }
  }
  return fmt::format(
      "<figure><figcaption>{}</figcaption>\n<div class=\"chart\" data-chart=\"{}\"></div>\n{}</figure>\n",
      html_text(chart.title), html_text(chart_json(chart)), remarks_html(chart.notes, "notice"));
}

std::string rows_html(const QueryResult& result) {
  std::vector<std::string_view> styles;
  std::string html = R"(<div class="rows" tabindex="0"><table><thead><tr>)";
  for (std::size_t i = 0; i < result.columns.size(); ++i) {
    styles.emplace_back(holds_numbers(result, i) ? R"( class="number")" : "");
    html += fmt::format("<th{}>{}</th>", styles[i], html_text(result.columns[i]));
  }
  html += "</tr></thead><tbody>\n";
  for (const QueryResult::Row& row : result.rows) {
    html += "<tr>";
    for (std::size_t i = 0; i < row.size(); ++i) {
      html += fmt::format("<td{}>{}</td>", styles[i], row[i] ? html_text(*row[i]) : "<i>NULL</i>");
    }
    html += "</tr>\n";
  }
  return html + "</tbody></table></div>\n";
}

std::string query_html(const QueryResult& result, const TableLinks& links) {
  const std::string count = fmt::format("{} {}", result.rows.size(), result.rows.size() == 1 ? "row" : "rows");
  return fmt::format("<h2>Query</h2>\n<pre>{}</pre>\n{}{}{}{}", links.html(result.sql, TableLinks::Within::sql),
                     remarks_html(result.warnings, "warning"), rows_html(result),
                     result.truncated ? remarks_html({{"Truncated: only the first " + count + "."}}, "warning")
                                      : remarks_html({{count}}, "notice"),
                     remarks_html(result.notices, "notice"));
}

std::string body_html(const Report& report) {
  const TableLinks links(report.tables);
  std::string html = fmt::format("<section class=\"answer\">\n{}</section>\n", markdown_html(report.answer, links));
  html += remarks_html(report.warnings, "warning");
  // Charts push the queries, with their warnings, out of sight.
  if (!report.charts.empty()) {
    for (const QueryResult& result : report.results) html += remarks_html(result.warnings, "warning");
  }
  for (const Chart& chart : report.charts) html += chart_html(chart);
  for (const QueryResult& result : report.results) html += query_html(result, links);
  if (!report.tables.empty()) html += "<h2>Tables</h2>\n";
  for (std::size_t i = 0; i < report.tables.size(); ++i) {
    const auto& [name, definition] = report.tables[i];
    html += fmt::format("<section id=\"{}\"><h3>{}</h3>\n<pre>{}</pre></section>\n", table_anchor(i), html_text(name),
                        definition.empty() ? "Its definition was not read." : html_text(definition));
  }
  return html;
}

}  // namespace

std::string render_report(const Report& report) {
  std::string scripts;
  std::string script_hashes;
  if (!report.charts.empty()) {
    for (const std::string_view script : {embedded_chart_js().front().text, page_file("charts.js")}) {
      scripts += fmt::format("<script>{}</script>\n", script);
      script_hashes += " " + policy_hash(script);
    }
    scripts += "<noscript>The charts need JavaScript.</noscript>\n";
  }
  return fill_placeholders(page_file("page.html"), {{"script_hashes", scripts.empty() ? " 'none'" : script_hashes},
                                                    {"style_hash", policy_hash(page_file("page.css"))},
                                                    {"style", std::string(page_file("page.css"))},
                                                    {"question", html_text(report.question)},
                                                    {"body", body_html(report)},
                                                    {"footer", html_text(report.footer)},
                                                    {"scripts", scripts}});
}

void write_report(const std::string& path, const Report& report) {
  const AtomicFile file(path);
  file.write(render_report(report));
  file.commit();
}

}  // namespace sqlscout::host
