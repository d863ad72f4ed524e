#include "tools/stream.hpp"

#include "tools/query.hpp"

namespace sqlscout::tools {
namespace {

// Counts into the audit record as it goes, so that a failed export says how much got out.
class CountingSink final : public db::RowSink {
 public:
  CountingSink(db::RowSink& next, std::span<const std::string> headers, std::size_t& rows)
      : next_(next), headers_(headers), rows_(rows) {}

  void columns(std::span<const db::ResultColumn> columns) override {
    std::vector<db::ResultColumn> restored(columns.begin(), columns.end());
    restore_headers(restored, headers_);
    next_.columns(restored);
  }
  bool row(std::span<const db::Cell> cells) override {
    ++rows_;
    return next_.row(cells);
  }

 private:
  db::RowSink& next_;
  std::span<const std::string> headers_;
  std::size_t& rows_;
};

}  // namespace

Streamed stream_query(Context& context, std::string_view text, db::RowSink& sink) {
  std::vector<db::ServerWarning> server_warnings;
  Reply unread(Format::text, context.limits().max_result_bytes);  // The findings hold the same advice, uncut.
  sql::Findings findings = send_guarded(context, unread, text, {}, [&](const sql::ApprovedQuery& query) {
    CountingSink counting(sink, query.findings().column_names, context.record().rows);
    server_warnings = context.source().execute(query, counting, context.deadline());
  });
  for (const db::ServerWarning& warning : server_warnings) findings.warnings.push_back(warning_text(warning));
  return {context.record().rows, std::move(findings.warnings), std::move(findings.notices)};
}

}  // namespace sqlscout::tools
