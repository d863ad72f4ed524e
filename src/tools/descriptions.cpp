#include "tools/descriptions.hpp"

#include <algorithm>

#include "schema_index/index.hpp"
#include "sql/quote.hpp"
#include "support/json_text.hpp"
#include "support/text.hpp"
#include "tools/ddl.hpp"
#include "tools/lines.hpp"
#include "tools/notes_reply.hpp"

namespace sqlscout::tools {
namespace {

constexpr std::size_t small_schema = 500;

// A small schema is waited for. Of a large one, this is the last catalog that loaded, or null.
std::shared_ptr<const sql::Catalog> whole_catalog_if_quick(Context& context) {
  db::Schema& schema = context.schema();
  auto last = schema.whole_if_loaded();
  if (last ? last->tables().size() > small_schema : schema.has_more_tables_than(small_schema, context.deadline())) {
    return last;
  }
  try {
    return schema.whole(Deadline::after(context.limits().timeout / 4, context.deadline().stop));
  } catch (const Error& error) {
    // The tables that were asked for are at hand, and trouble with another must not withhold them.
    if (error.kind() == ErrorKind::cancelled) throw;
    return last;
  }
}

std::shared_ptr<const schema_index::Index> index_if_quick(Context& context,
                                                          const std::shared_ptr<const sql::Catalog>& whole) {
  if (!whole) return nullptr;
  const schema_index::IndexInputs inputs{whole, context.shared_policy(), notes_of(context, whole)};
  return whole->tables().size() > small_schema ? context.indexes().index_if_built(inputs)
                                               : context.indexes().index_of(inputs);
}

std::string undeclared_join_lines(const schema_index::Index& index, const sql::Table& table,
                                  std::string_view default_database) {
  constexpr std::size_t most_shown = 20;
  std::vector<schema_index::Join> joins = index.undeclared_joins(table, most_shown + 1);
  std::string lines;
  for (std::size_t i = 0; i < joins.size(); ++i) {
    append_comment_line(lines, i == most_shown ? "more tables seem to refer to it"
                                               : "join on " + join_condition(joins[i], default_database));
  }
  return lines;
}

bool write_description(Reply& reply, const sql::TableName& id, std::string_view ddl, std::string_view more) {
  std::string& out = reply.body();
  reply.begin_item();
  if (reply.is_json()) {
    append_json_string(out.append(R"({"name":)"), full_name(id));
    if (!ddl.empty()) append_json_string(out.append(R"(,"ddl":)"), ddl);
    out.append(more).append("}");
  } else {
    out.append(ddl).append(more);
  }
  return reply.end_item();
}

void explain_missing_tables(Reply& reply, std::vector<std::string> names, bool first_is_partial) {
  const std::size_t longest_list = reply.limit() / 8;
  reply.when_cut([names = std::move(names), first_is_partial, longest_list](std::size_t shown) {
    std::string advice;
    if (first_is_partial) advice = "The table is shown in part: query information_schema.columns for the rest.";
    if (shown < names.size()) {
      advice += fmt::format("{}Call get_table_schema for the other {}: {}", advice.empty() ? "" : " ",
                            names.size() - shown, shortened(join(std::span(names).subspan(shown), ", "), longest_list));
    }
    return Cut{advice.empty() ? "Query the tables for more than the samples show." : advice};
  });
}

// The whole lines within `bytes`, unless that would waste most of them on account of one very long line.
std::string start_of_ddl(std::string_view ddl, std::size_t bytes) {
  const std::size_t whole_lines = ddl.substr(0, bytes).rfind('\n') + 1;
  if (whole_lines >= bytes / 2) return std::string(ddl.substr(0, whole_lines));
  return shortened(ddl, bytes) + '\n';
}

}  // namespace

std::string full_name(const sql::TableName& table) { return table.database + '.' + table.name; }

std::vector<Description> describe_tables(Context& context, Reply& reply, std::span<const TablePointer> tables) {
  const sql::Policy& policy = context.policy();
  const std::shared_ptr<const sql::Catalog> whole = whole_catalog_if_quick(context);
  const auto index = index_if_quick(context, whole);
  if (!index) reply.notice("Joins from other tables are still loading. Ask again to see them.");
  std::vector<Description> descriptions;
  for (const TablePointer& table : tables) {
    context.record().tables.push_back(table->id);
    std::vector<sql::ForeignKey> incoming;
    if (index) incoming = index->keys_to(table->id);
    descriptions.push_back({table->id, table_ddl(*table, incoming, policy.default_database())});
    if (index) descriptions.back().ddl += undeclared_join_lines(*index, *table, policy.default_database());
    descriptions.back().ddl += context.values().ddl_lines(*table, policy);
  }
  add_table_notes(context, reply, descriptions, whole);
  return descriptions;
}

void write_descriptions(Context& context, Reply& reply, std::span<const Description> descriptions,
                        std::string_view head) {
  const auto begin = [&] {
    reply.restart();
    reply.body() += head;
    reply.begin_list("tables");
  };
  std::vector<std::string> names;
  for (const Description& table : descriptions) {
    names.push_back(sql::display_name(table.id, context.policy().default_database()));
  }
  explain_missing_tables(reply, names, false);
  begin();
  for (const Description& table : descriptions) {
    if (!write_description(reply, table.id, table.ddl, table.more)) break;
  }
  if (descriptions.empty() || reply.holds_first_item()) return;

  const Description& first = descriptions.front();
  reply.mark_cut();
  explain_missing_tables(reply, names, true);
  largest_fitting(first.ddl.size(), [&](std::size_t bytes) {
    begin();
    write_description(reply, first.id, start_of_ddl(first.ddl, bytes), {});
    return reply.holds_first_item();
  });
}

}  // namespace sqlscout::tools
