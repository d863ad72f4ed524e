// Untrusted text on its way into a page.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/report/report.hpp"

namespace sqlscout::host {

// Safe in an element or a quoted attribute. Characters that would reorder or hide text are spelled out.
std::string html_text(std::string_view text);

std::string table_anchor(std::size_t index);

// html_text, with the names of a report's tables as links to their definitions.
class TableLinks {
 public:
  // Chinese prose has no spaces, so there a Chinese name needs no boundary. In SQL it does.
  enum class Within : std::uint8_t { prose, sql };

  explicit TableLinks(std::span<const ReportTable> tables);

  [[nodiscard]] std::string html(std::string_view text, Within within) const;

 private:
  struct Spelling {
    std::string text;
    std::size_t table;
  };

  [[nodiscard]] const Spelling* spelling_at(std::string_view text, std::size_t at, Within within) const;

  std::vector<Spelling> spellings_;  // Longest first.
};

}  // namespace sqlscout::host
