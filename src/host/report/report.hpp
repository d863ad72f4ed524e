// An answer as one HTML page that needs no other file and no network. All text in a Report is untrusted.
#pragma once

#include <string>
#include <vector>

#include "host/query_result.hpp"
#include "host/report/chart.hpp"

namespace sqlscout::host {

struct ReportTable {
  std::string name;        // "database.table".
  std::string definition;  // Its DDL.
};

struct Report {
  std::string question;
  std::string answer;  // Markdown.
  std::vector<std::string> warnings;
  std::vector<Chart> charts;
  std::vector<QueryResult> results;  // Each is shown with its own warnings and notices.
  std::vector<ReportTable> tables;   // Their names in the answer and the SQL become links.
  std::string footer;                // Such as the date and the model.
};

std::string render_report(const Report& report);

// Replaces the file at once: a reader sees the old page or the new one.
void write_report(const std::string& path, const Report& report);

}  // namespace sqlscout::host
