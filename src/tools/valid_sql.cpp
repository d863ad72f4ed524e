#include <algorithm>
#include <cmath>

#include "tools/lines.hpp"
#include "tools/query.hpp"
#include "tools/tool.hpp"

namespace sqlscout::tools {
namespace {

// Empty for failures that are not the query's fault.
std::string_view step_after(ErrorKind failure) {
  switch (failure) {
    case ErrorKind::syntax:
    case ErrorKind::invalid_query: return "Fix it and validate again.";
    case ErrorKind::unknown_table:
    case ErrorKind::unknown_column: return "Check names with get_table_schema, then validate again.";
    case ErrorKind::refused:
    case ErrorKind::too_expensive: return "It will not run as written: rephrase it, or tell the user why.";
    default: return {};
  }
}

void write_verdict(Reply& reply, const sql::Findings& findings) {
  const std::string_view next = reply.has_warnings() ? "Heed the warnings, then run it with execute_readonly_sql."
                                                     : "Run it with execute_readonly_sql.";
  std::string& out = reply.body();
  const std::optional<double>& cost = findings.most_rows_examined;
  if (reply.is_json()) {
    out += fmt::format(R"(,"next":"{}")", next);
    // JSON has no infinity, which a product of many tables can reach.
    if (cost) out += fmt::format(R"(,"most_rows_examined":{:.3g})", std::min(*cost, 1e300));
  } else {
    out += fmt::format("Valid. {}\n", next);
    if (cost) out += fmt::format("Rows examined: at most ~{:.10g}\n", std::round(*cost));
  }
}

void write_result_columns(Reply& reply, std::span<const db::ResultColumn> columns) {
  // MySQL announces none for EXPLAIN and SHOW CREATE.
  if (!reply.is_json() && !columns.empty()) reply.body() += "Columns:\n";
  reply.when_cut([count = columns.size()](std::size_t shown) {
    return Cut{fmt::format("{} of {} columns shown. Select fewer to see the others.", shown, count)};
  });
  reply.begin_list("columns");
  for (const db::ResultColumn& column : columns) {
    reply.begin_item();
    if (reply.is_json()) {
      append_json_column(reply.body(), column);
    } else {
      append_one_line(reply.body(), fmt::format("- {} {}", column.name, column.type));
      reply.body() += '\n';
    }
    if (!reply.end_item()) break;
  }
}

struct ValidSql {
  static constexpr auto name = "valid_sql";

  SqlText sql;

  static constexpr auto arguments() { return std::tuple{required("sql", &ValidSql::sql, "One MySQL read statement.")}; }

  void run(Context& context, Reply& reply) const {
    std::vector<db::ResultColumn> columns;
    const auto prepare = [&](const sql::ApprovedQuery& query) {
      columns = context.source().prepare(query, context.deadline());
    };
    try {
      // With the limit that execution has, so that both judge the same query.
      const sql::Findings findings =
          send_guarded(context, reply, sql.text, {.row_limit = context.limits().max_rows + 1}, prepare);
      restore_headers(columns, findings.column_names);
      write_verdict(reply, findings);
    } catch (const Error& error) {
      if (step_after(error.kind()).empty()) throw;
      fail(error.kind(), "{} {}", error.what(), step_after(error.kind()));
    }
    write_result_columns(reply, columns);
  }
};

}  // namespace

Tool valid_sql_tool() { return declare<ValidSql>(); }

}  // namespace sqlscout::tools
