#include "tools/query.hpp"

#include <algorithm>

#include "tools/lines.hpp"
#include "tools/notes.hpp"
#include "tools/shards.hpp"
#include "tools/table_names.hpp"

namespace sqlscout::tools {
namespace {

bool is_unknown_name(const Error& error) {
  return error.kind() == ErrorKind::unknown_table || error.kind() == ErrorKind::unknown_column;
}

}  // namespace

sql::Findings send_guarded(Context& context, Reply& reply, std::string_view text, sql::ApprovalOptions options,
                           const std::function<void(const sql::ApprovedQuery&)>& send) {
  const sql::Statement statement(text, context.source().settings().login.database);
  options.max_scan_rows = context.limits().max_scan_rows;
  options.values_instead = [&](std::string_view literal, const sql::Table& table, const sql::Column& column) {
    return context.values().instead_of(literal, table, column, context.policy());
  };
  const auto attempt = [&](db::Freshness freshness) {
    const sql::Policy& policy = context.policy();
    const sql::Catalog catalog =
        context.schema().tables(sql::tables_needed(statement, policy), freshness, context.deadline());
    if (options.warns) options.usual_filters = usual_filters_of(context, statement.tables());
    const sql::ApprovedQuery query = sql::approve(statement, catalog, policy, options);
    send(query);
    for (const std::string& warning : query.findings().warnings) reply.warn(warning);
    for (const std::string& notice : query.findings().notices) reply.notice(notice);
    if (query.findings().aggregates) mention_other_shards(context, reply, statement.tables());
    return query.findings();
  };
  std::ranges::copy(statement.tables(), std::back_inserter(context.record().tables));
  try {
    return attempt(db::Freshness::usual);
  } catch (const Error& error) {
    if (!is_unknown_name(error)) throw;
  }
  try {
    return attempt(db::Freshness::reload);
  } catch (const sql::UnknownTable& error) {
    fail(error.kind(), "{} {}", error.what(), suggest_tables(context, error.table().name));
  }
}

std::string warning_text(const db::ServerWarning& warning) {
  return fmt::format("{} (server warning {}{})", reworded(warning.message), warning.code,
                     warning.repeated ? ", repeated" : "");
}

void run_query(Context& context, Reply& reply, std::string_view text, const RowWriter::Options& options,
               const sql::ApprovalOptions& approval) {
  std::optional<RowWriter> rows;
  std::vector<db::ServerWarning> warnings;
  send_guarded(context, reply, text, approval, [&](const sql::ApprovedQuery& query) {
    context.call().progress("Running the query");
    rows.emplace(reply, options, query.findings().column_names);
    warnings = context.source().execute(query, *rows, context.deadline());
  });
  for (const db::ServerWarning& warning : warnings) reply.warn(warning_text(warning));
  rows.value().finish();
  context.record().rows += rows.value().rows_written();
}

}  // namespace sqlscout::tools
