#include <algorithm>

#include "sql/quote.hpp"
#include "support/json_text.hpp"
#include "support/text.hpp"
#include "tools/ddl.hpp"
#include "tools/descriptions.hpp"
#include "tools/lines.hpp"
#include "tools/paging.hpp"
#include "tools/tool.hpp"

namespace sqlscout::tools {
namespace {

// Models write LIKE patterns, globs and plain words. An underscore is itself, since so many names have one.
std::string as_glob(std::string_view pattern) {
  std::string glob = to_lower(unquoted(pattern));
  std::erase(glob, '\\');
  std::ranges::replace(glob, '%', '*');
  return glob.contains('*') ? glob : '*' + glob + '*';
}

std::vector<std::string> databases_in_scope(Context& context, db::Freshness freshness) {
  const sql::Policy& policy = context.policy();
  std::vector<std::string> names = context.schema().listing(freshness, context.deadline())->databases;
  std::erase_if(names, [&](const std::string& name) { return !policy.shows_database(name); });
  return names;
}

std::string find_database(Context& context, const std::string& wanted) {
  std::vector<std::string> names;
  for (const db::Freshness freshness : {db::Freshness::usual, db::Freshness::reload}) {
    names = databases_in_scope(context, freshness);
    auto found = std::ranges::find(names, wanted);
    if (found == names.end()) {
      found = std::ranges::find_if(names, [&](const std::string& name) { return equal_ignoring_case(name, wanted); });
    }
    if (found != names.end()) return *found;
  }
  const std::vector<std::string> nearest = nearest_names(wanted, names);
  fail(ErrorKind::invalid_argument, "No database {} is in scope. {}", sql::display_name(wanted),
       nearest.empty() ? "Leave `database` out to see those that are." : "Nearest: " + join(nearest, ", ") + '.');
}

void write_server(Reply& reply, const db::ServerStatus& status) {
  std::string& out = reply.body();
  if (reply.is_json()) {
    append_json_string(out.append(R"(,"version":)"), status.version);
    append_json_string(out.append(R"(,"now":)"), status.now);
    append_json_string(out.append(R"(,"time_zone":)"), status.time_zone);
    append_json_string(out.append(R"(,"sql_mode":)"), status.sql_mode);
  } else {
    append_one_line(out, fmt::format("{}; now {} {}", status.version, status.now, status.time_zone));
    out += '\n';
  }
}

// They get a quarter of the reply at most. False if some were left out.
bool write_databases(Reply& reply, std::span<const std::string> names, const std::string& default_database) {
  std::string& out = reply.body();
  const std::size_t stop_at = out.size() + reply.limit() / 4;
  if (reply.is_json()) append_json_string(out.append(R"(,"default_database":)"), default_database);
  out += reply.is_json() ? R"(,"databases":[)" : names.size() == 1 ? "database: " : "databases: ";
  std::size_t shown = 0;
  for (; shown < names.size() && (shown == 0 || out.size() < stop_at); ++shown) {
    if (shown > 0) out += reply.is_json() ? "," : ", ";
    if (reply.is_json()) {
      append_json_string(out, names[shown]);
    } else {
      append_one_line(out, sql::display_name(names[shown]));
      if (names.size() > 1 && names[shown] == default_database) out += " (default)";
    }
  }
  out += reply.is_json() ? ']' : '\n';
  return shown == names.size();
}

bool write_listed_table(Reply& reply, const sql::Table& table, std::string_view default_database) {
  const std::string comment = shortened(table.comment, reply.limit() / 8);
  std::string& out = reply.body();
  reply.begin_item();
  if (reply.is_json()) {
    append_json_string(out.append(R"({"name":)"), full_name(table.id));
    if (table.is_view) out += R"(,"view":true)";
    if (!table.is_view && table.rows) out += fmt::format(R"(,"rows":{})", *table.rows);
    if (!comment.empty()) append_json_string(out.append(R"(,"comment":)"), comment);
    if (!table.problem.empty()) out += R"(,"broken":true)";
    out += '}';
  } else {
    append_one_line(out, sql::display_name(table.id, default_database));
    const std::string summary =
        table_summary({.is_view = table.is_view, .comment = comment, .rows = table.rows, .problem = table.problem});
    if (!summary.empty()) append_one_line(out.append(" -- "), summary);
    out += '\n';
  }
  return reply.end_item();
}

struct ListTables {
  static constexpr auto name = "list_tables";

  std::string database;
  std::string pattern;
  std::string cursor;

  static constexpr auto arguments() {
    return std::tuple{optional("database", &ListTables::database, "Only this database."),
                      optional("pattern", &ListTables::pattern, "Part of a name, or a pattern with * or %."),
                      optional("cursor", &ListTables::cursor, "From the previous page.")};
  }

  void run(Context& context, Reply& reply) const {
    const std::size_t first = position_of_cursor(cursor);
    const std::string& default_database = context.policy().default_database();
    const std::vector<TablePointer> tables = matching_tables(context);
    const std::vector<std::string> databases = databases_in_scope(context, db::Freshness::usual);
    if (databases.empty()) {
      reply.notice("No database is in scope. Check MYSQL_DATABASE, SQLSCOUT_DATABASES and the account's grants.");
    } else if (tables.empty()) {
      reply.notice(pattern.empty() ? "No tables." : "No name matches. search_schema_docs also reads comments.");
    } else if (first >= tables.size()) {
      reply.notice("No more tables.");
    }

    bool all_databases = true;
    if (first == 0) {
      write_server(reply, context.source().status(context.deadline()));
      all_databases = write_databases(reply, databases, default_database);
    }
    if (!all_databases) reply.mark_cut();
    reply.when_cut([first, all_databases, count = tables.size()](std::size_t shown) {
      Cut cut{all_databases ? "" : "SHOW DATABASES lists the other databases."};
      if (first + shown >= count) return cut;
      cut.cursor = std::to_string(first + shown);
      cut.advice = fmt::format(R"({} more tables: repeat with cursor "{}", or use search_schema_docs.{}{})",
                               count - first - shown, cut.cursor, all_databases ? "" : " ", cut.advice);
      return cut;
    });
    reply.begin_list("tables");
    for (std::size_t i = first; i < tables.size(); ++i) {
      if (!write_listed_table(reply, *tables[i], default_database)) break;
    }
  }

  std::vector<TablePointer> matching_tables(Context& context) const {
    const std::string only = database.empty() ? "" : find_database(context, unquoted(database));
    const std::string glob = as_glob(pattern);
    std::vector<TablePointer> tables = listed_tables(context);
    std::erase_if(tables, [&](const TablePointer& table) {
      if (!only.empty() && table->id.database != only) return true;
      if (matches_pattern(glob, to_lower(table->id.name))) return false;
      return !glob.contains('.') || !matches_pattern(glob, to_lower(full_name(table->id)));
    });
    put_default_database_first(context, tables);
    return tables;
  }
};

}  // namespace

Tool list_tables_tool() { return declare<ListTables>(); }

}  // namespace sqlscout::tools
