#include "schema_index/index.hpp"
#include "support/json_text.hpp"
#include "tools/ddl.hpp"
#include "tools/descriptions.hpp"
#include "tools/lines.hpp"
#include "tools/tool.hpp"

namespace sqlscout::tools {
namespace {

using schema_index::Hit;

// The declared joins of the last hit with itself and with those before it. A join thus stands with the later of its
// tables, and a reply that is cut names no table that it lacks.
std::vector<std::string> joins_of_last(std::span<const Hit> hits, std::string_view default_database) {
  std::vector<std::string> joins;
  const auto add_keys = [&](const sql::Table& from, const sql::Table& to) {
    for (const sql::ForeignKey& key : from.foreign_keys) {
      if (key.to == to.id) joins.push_back(join_condition(key, default_database));
    }
  };
  const sql::Table& last = *hits.back().table;
  for (const Hit& hit : hits) {
    add_keys(last, *hit.table);
    if (hit.table.get() != &last) add_keys(*hit.table, last);
  }
  return joins;
}

std::string reasons_of(const Reply& reply, const Hit& hit, std::span<const std::string> joins) {
  std::string out;
  if (reply.is_json()) {
    append_json_string(out.append(R"(,"why":)"), hit.why);
    out += R"(,"joins":[)";
    for (const std::string& condition : joins) {
      if (&condition != joins.data()) out += ',';
      append_json_string(out, condition);
    }
    return out + ']';
  }
  append_one_line(out.append("-- matches "), hit.why);
  for (const std::string& condition : joins) append_one_line(out.append("\n-- join on "), condition);
  return out + '\n';
}

struct SearchSchemaDocs {
  static constexpr auto name = "search_schema_docs";

  std::string query;
  int limit = 8;

  static constexpr auto arguments() {
    return std::tuple{required("query", &SearchSchemaDocs::query, "The question, or its key words."),
                      optional("limit", &SearchSchemaDocs::limit, "Most tables to return.", Range{1, 50})};
  }

  void run(Context& context, Reply& reply) const {
    constexpr std::size_t longest_query = 16'000;
    if (query.size() > longest_query) {
      fail(ErrorKind::invalid_argument, "`query` is over {} bytes. Send only the question.", longest_query);
    }
    context.call().progress("Reading the schema");
    const auto& policy = context.shared_policy();
    const auto index = context.indexes().index_of(context.schema().whole(context.deadline()), policy);
    const std::vector<Hit> hits = index->search(query, static_cast<std::size_t>(limit));
    if (hits.empty()) reply.notice("No table matches. Try other words, in the schema's language, or list_tables.");

    std::vector<Description> descriptions;
    for (std::size_t i = 0; i < hits.size(); ++i) {
      const sql::Table& table = *hits[i].table;
      context.record().tables.push_back(table.id);
      const auto joins = joins_of_last(std::span(hits).first(i + 1), policy->default_database());
      descriptions.push_back(
          {table.id, table_ddl(table, {}, policy->default_database()), reasons_of(reply, hits[i], joins)});
    }
    // The index is complete before any search uses it.
    write_descriptions(context, reply, descriptions, R"(,"indexing":false)");
  }
};

}  // namespace

Tool search_schema_docs_tool() { return declare<SearchSchemaDocs>(); }

}  // namespace sqlscout::tools
