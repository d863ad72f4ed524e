#include "host/report/markdown_html.hpp"

#include <fmt/core.h>
#include <md4c.h>

#include <vector>

#include "support/text.hpp"

namespace sqlscout::host {
namespace {

std::string_view entity_text(std::string_view entity) {
  if (entity == "&amp;") return "&";
  if (entity == "&lt;") return "<";
  if (entity == "&gt;") return ">";
  if (entity == "&quot;") return "\"";
  return entity == "&nbsp;" ? "\u00A0" : entity;
}

class HtmlWriter {
 public:
  explicit HtmlWriter(const TableLinks& links) : links_(links) {}

  void enter(MD_BLOCKTYPE type, const void* detail) {
    switch (type) {
      case MD_BLOCK_P: return open("<p>", "</p>\n");
      case MD_BLOCK_H: return open("<h3>", "</h3>\n");
      case MD_BLOCK_QUOTE: return open("<blockquote>", "</blockquote>\n");
      case MD_BLOCK_UL: return open("<ul>", "</ul>\n");
      case MD_BLOCK_OL:
        return open(fmt::format(R"(<ol start="{}">)", static_cast<const MD_BLOCK_OL_DETAIL*>(detail)->start),
                    "</ol>\n");
      case MD_BLOCK_LI: return open("<li>", "</li>");
      case MD_BLOCK_HR: return open("<hr>", "\n");
      case MD_BLOCK_CODE: return open("<pre>", "</pre>\n");
      case MD_BLOCK_TABLE: return open(R"(<div class="rows"><table>)", "</table></div>\n");
      case MD_BLOCK_TR: return open("<tr>", "</tr>");
      case MD_BLOCK_TH: return open("<th>", "</th>");
      case MD_BLOCK_TD: return open("<td>", "</td>");
      default: return open("", "");
    }
  }

  void enter(MD_SPANTYPE type, const void* detail) {
    switch (type) {
      case MD_SPAN_STRONG: return open("<strong>", "</strong>");
      case MD_SPAN_CODE: return open("<code>", "</code>");
      case MD_SPAN_EM: return follows_operand() ? open("*", "*") : open("<em>", "</em>");
      case MD_SPAN_A: return open("", address(static_cast<const MD_SPAN_A_DETAIL*>(detail)->href));
      case MD_SPAN_IMG: return open("", address(static_cast<const MD_SPAN_IMG_DETAIL*>(detail)->src));
      default: return open("", "");
    }
  }

  void leave() {
    flush();
    html_ += closings_.back();
    closings_.pop_back();
  }

  void add(MD_TEXTTYPE type, std::string_view text) {
    if (type == MD_TEXT_BR || type == MD_TEXT_SOFTBR) {
      flush();
      html_ += "<br>";
    } else {
      text_ += type == MD_TEXT_ENTITY ? entity_text(text) : text;
      within_ = type == MD_TEXT_CODE ? TableLinks::Within::sql : TableLinks::Within::prose;
    }
  }

  [[nodiscard]] const std::string& html() const { return html_; }

 private:
  static std::string address(const MD_ATTRIBUTE& target) { return " (" + html_text({target.text, target.size}) + ")"; }

  // To Markdown, the middle of "a*b + c*d" or of "COUNT(*) / COUNT(*)" is emphasis.
  [[nodiscard]] bool follows_operand() const {
    return !text_.empty() && (is_ascii_letter(text_.back()) || is_ascii_digit(text_.back()) || text_.back() == '(' ||
                              text_.back() == ')');
  }

  void open(std::string_view opening, std::string closing) {
    flush();
    html_ += opening;
    closings_.push_back(std::move(closing));
  }

  void flush() {
    html_ += links_.html(text_, within_);
    text_.clear();
  }

  const TableLinks& links_;
  std::string html_;
  std::string text_;  // md4c hands over a run of text in pieces, which may split a table's name.
  TableLinks::Within within_ = TableLinks::Within::prose;
  std::vector<std::string> closings_;
};

}  // namespace

std::string markdown_html(std::string_view markdown, const TableLinks& links) {
  const auto enter = [](auto type, void* detail, void* writer) {
    static_cast<HtmlWriter*>(writer)->enter(type, detail);
    return 0;
  };
  const auto leave = [](auto /*type*/, void* /*detail*/, void* writer) {
    static_cast<HtmlWriter*>(writer)->leave();
    return 0;
  };
  const auto add = [](MD_TEXTTYPE type, const MD_CHAR* start, MD_SIZE size, void* writer) {
    static_cast<HtmlWriter*>(writer)->add(type, {start, size});
    return 0;
  };
  const MD_PARSER parser{.flags = MD_FLAG_TABLES | MD_FLAG_NOHTML,
                         .enter_block = enter,
                         .leave_block = leave,
                         .enter_span = enter,
                         .leave_span = leave,
                         .text = add};
  HtmlWriter writer(links);
  if (md_parse(markdown.data(), static_cast<MD_SIZE>(markdown.size()), &parser, &writer) != 0) throw std::bad_alloc();
  return writer.html();
}

}  // namespace sqlscout::host
