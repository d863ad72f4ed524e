#include "tools/ddl.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "sql/quote.hpp"
#include "support/text.hpp"
#include "tools/lines.hpp"

namespace sqlscout::tools {
namespace {

using IndexKind = sql::Index::Kind;

// Writes the lines between the parentheses. Each has a comma but the last, and its comment comes after the comma.
class Definitions {
 public:
  explicit Definitions(std::string& out) : out_(out) {}

  void add(std::string_view definition, std::string_view comment = {}) {
    append_one_line(out_.append(" "), definition);
    last_comma_ = out_.size();
    out_ += ',';
    if (!comment.empty()) append_one_line(out_.append(" -- "), comment);
    out_ += '\n';
  }

  void close() {
    if (last_comma_ != 0) out_.erase(last_comma_, 1);
    out_ += ");\n";
  }

 private:
  std::string& out_;
  std::size_t last_comma_ = 0;
};

std::string column_list(std::span<const std::string> names) {
  std::string list = "(";
  for (const std::string& name : names) {
    if (list.size() > 1) list += ", ";
    list += name.empty() ? "<expression>" : sql::display_name(name);
  }
  return list + ')';
}

bool is_inline_key(const sql::Index& index) { return index.kind == IndexKind::primary && index.columns.size() == 1; }

void define_column(std::string& line, const sql::Column& column, bool is_key) {
  line.assign(sql::display_name(column.name)).append(" ").append(column.type);
  if (!column.generated_from.empty()) line.append(" AS (").append(column.generated_from).append(")");
  if (!column.nullable && !is_key) line += " NOT NULL";
  if (column.default_value) line.append(" DEFAULT ").append(*column.default_value);
  if (column.invisible) line += " INVISIBLE";
  if (column.auto_increment) line += " AUTO_INCREMENT";
  if (is_key) line += " PRIMARY KEY";
  if (column.shown_as == sql::Protection::secret) line += " /* protected: masked, select only */";
  if (column.shown_as == sql::Protection::personal) line += " /* protected: masked, select, count or join only */";
}

std::string index_definition(const sql::Index& index) {
  std::string_view keyword = "KEY";
  switch (index.kind) {
    case IndexKind::primary: return "PRIMARY KEY " + column_list(index.columns);
    case IndexKind::unique: keyword = "UNIQUE"; break;
    case IndexKind::fulltext: keyword = "FULLTEXT"; break;
    case IndexKind::spatial: keyword = "SPATIAL"; break;
    case IndexKind::plain: break;
  }
  // By default the server names an index after its first column, and so would a reader.
  const bool default_name = !index.columns.empty() && index.columns.front() == index.name;
  return fmt::format("{} {}{}", keyword, default_name ? "" : sql::display_name(index.name) + ' ',
                     column_list(index.columns));
}

// The servers describe columns in a three-byte character set, which turns a four-byte character into a question mark.
bool may_have_lost_label(const sql::Column& column) {
  return (column.type.starts_with("enum(") || column.type.starts_with("set(")) && column.type.contains('?');
}

}  // namespace

std::string table_ddl(const sql::Table& table, std::span<const sql::ForeignKey> incoming,
                      std::string_view default_database) {
  std::string out = table.is_view ? "CREATE VIEW " : "CREATE TABLE ";
  append_one_line(out, sql::display_name(table.id, default_database));
  out += " (";
  if (const std::string summary = table_summary(table); !summary.empty() && summary != "view") {
    append_one_line(out.append(" -- "), summary);
  }
  out += '\n';

  Definitions definitions(out);
  const auto key = std::ranges::find_if(table.indexes, is_inline_key);
  std::string line;
  for (const sql::Column& column : table.columns) {
    define_column(line, column, key != table.indexes.end() && key->columns.front() == column.name);
    definitions.add(line, column.comment);
  }
  for (const sql::Index& index : table.indexes) {
    if (!is_inline_key(index)) definitions.add(index_definition(index));
  }
  for (const sql::ForeignKey& foreign : table.foreign_keys) {
    definitions.add(fmt::format("FOREIGN KEY {} REFERENCES {} {}", column_list(foreign.from_columns),
                                sql::display_name(foreign.to, default_database), column_list(foreign.to_columns)));
  }
  definitions.close();

  if (!table.problem.empty()) append_comment_line(out, "broken: " + table.problem);
  if (!table.refusal.empty()) append_comment_line(out, table.refusal);
  if (std::ranges::any_of(table.columns, may_have_lost_label)) {
    append_comment_line(out, "a ? in a label may stand for an emoji or a rare character: SELECT DISTINCT shows it");
  }
  for (const sql::ForeignKey& foreign : incoming) {
    append_comment_line(out, "referenced by " + join_condition(foreign, default_database));
  }
  return out;
}

std::string table_summary(const sql::Table& table) {
  std::string summary;
  if (table.is_view) {
    summary = table.problem.empty() ? "view" : "broken view";
  } else if (table.rows) {
    summary = fmt::format("~{} rows", *table.rows);
  }
  if (!summary.empty() && !table.comment.empty()) summary += ": ";
  return summary + table.comment;
}

std::string join_condition(const sql::ForeignKey& key, std::string_view default_database) {
  std::vector<std::string> pairs;
  for (std::size_t i = 0; i < std::min(key.from_columns.size(), key.to_columns.size()); ++i) {
    pairs.push_back(fmt::format("{}.{} = {}.{}", sql::display_name(key.from, default_database),
                                sql::display_name(key.from_columns[i]), sql::display_name(key.to, default_database),
                                sql::display_name(key.to_columns[i])));
  }
  return join(pairs, " AND ");
}

std::string join_condition(const schema_index::Join& join, std::string_view default_database) {
  static constexpr std::array<std::string_view, 4> marks{"", " (from the notes)", " (inferred)",
                                                         " (inferred from a shared name)"};
  return join_condition(join.key, default_database).append(marks.at(std::to_underlying(join.basis)));
}

}  // namespace sqlscout::tools
