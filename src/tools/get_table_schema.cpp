#include <algorithm>
#include <utility>

#include "sql/quote.hpp"
#include "support/text.hpp"
#include "tools/descriptions.hpp"
#include "tools/lines.hpp"
#include "tools/query.hpp"
#include "tools/tool.hpp"

namespace sqlscout::tools {
namespace {

std::string unknown_table_message(Context& context, std::string_view written) {
  constexpr std::size_t longest_name_quoted = 200;
  return fmt::format("No table {} is in scope. {}", shortened(written, longest_name_quoted),
                     suggest_tables(context, unquoted(written)));
}

// By name where it can, since an account with column grants may not use `*`.
std::string sample_query(const sql::Table& table, std::size_t rows) {
  std::vector<std::string> columns;
  columns.reserve(table.columns.size());
  for (const sql::Column& column : table.columns) columns.push_back(sql::quote_name(column.name));
  return fmt::format("SELECT {} FROM {} LIMIT {}", columns.empty() ? "*" : join(columns, ","),
                     sql::quote_name(table.id), rows);
}

// What the DDL leaves of the reply, shared equally.
std::size_t bytes_for_each_sample(const Reply& reply, std::span<const Description> descriptions) {
  constexpr std::size_t smallest_useful = 400;
  std::size_t taken = reply.limit() / 8;  // For the footer.
  for (const Description& table : descriptions)
    taken += table.ddl.size() + table.more.size() + table.ddl.size() / 8 + smallest_useful / 2;
  return std::max(smallest_useful, (reply.limit() - std::min(taken, reply.limit())) / descriptions.size());
}

// A sample is a small reply of its own inside the table's item. One that fails spoils nothing else.
std::string sample_of(Context& context, Reply& reply, const sql::Table& table, std::size_t rows, std::size_t bytes) {
  constexpr std::size_t preview_bytes = 200;
  try {
    Reply sample(reply.format(), bytes);
    run_query(context, sample, sample_query(table, rows), {rows, preview_bytes}, {.row_limit = rows, .warns = false});
    const std::string text = sample.finish();
    if (reply.is_json() && sample.is_cut()) reply.mark_cut();
    return reply.is_json() ? R"(,"sample":)" + text : fmt::format("-- sample rows:\n{}\n", text);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::cancelled) throw;
    reply.notice(fmt::format("No sample of {}: {}", sql::display_name(table.id, context.policy().default_database()),
                             reworded(error.what())));
    return {};
  }
}

struct GetTableSchema {
  static constexpr auto name = "get_table_schema";

  std::vector<std::string> table_names;
  int sample_rows = 0;

  static constexpr auto arguments() {
    return std::tuple{required("table_names", &GetTableSchema::table_names, "Each as table or database.table."),
                      optional("sample_rows", &GetTableSchema::sample_rows, "Rows to show of each.", Range{0, 100})};
  }

  void run(Context& context, Reply& reply) const {
    const FoundTables found = find_tables(context, table_names);
    std::vector<std::string> complaints;
    complaints.reserve(found.unknown.size());
    for (const std::string& written : found.unknown) complaints.push_back(unknown_table_message(context, written));
    if (found.tables.empty()) throw Error(ErrorKind::unknown_table, join(complaints, " "));
    for (const std::string& complaint : complaints) reply.warn(complaint);

    std::vector<Description> descriptions = describe_tables(context, reply, found.tables);
    if (sample_rows > 0) add_samples(context, reply, found.tables, descriptions);
    write_descriptions(context, reply, descriptions);
  }

  void add_samples(Context& context, Reply& reply, std::span<const TablePointer> tables,
                   std::span<Description> descriptions) const {
    const std::size_t rows = std::min(static_cast<std::size_t>(sample_rows), context.limits().max_rows);
    if (std::cmp_less(rows, sample_rows)) reply.notice(fmt::format("Samples have at most {} rows here.", rows));
    const std::size_t bytes = bytes_for_each_sample(reply, descriptions);
    std::size_t used = 0;
    for (std::size_t i = 0; i < tables.size() && used <= reply.limit(); ++i) {
      const bool is_readable = tables[i]->problem.empty() && tables[i]->refusal.empty();
      if (is_readable) descriptions[i].more += sample_of(context, reply, *tables[i], rows, bytes);
      used += descriptions[i].ddl.size() + descriptions[i].more.size();
    }
  }
};

}  // namespace

Tool get_table_schema_tool() { return declare<GetTableSchema>(); }

}  // namespace sqlscout::tools
