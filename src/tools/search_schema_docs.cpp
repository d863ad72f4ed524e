#include <algorithm>

#include "schema_index/index.hpp"
#include "schema_index/reranking.hpp"
#include "tools/notes_reply.hpp"
#include "tools/search_reply.hpp"
#include "tools/tool.hpp"

namespace sqlscout::tools {
namespace {

using schema_index::Found;

std::vector<sql::TableName> names_of(const Found& found) {
  std::vector<sql::TableName> names;
  names.reserve(found.tables.size());
  for (const schema_index::Hit& hit : found.tables) names.push_back(hit.table->id);
  return names;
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
    const auto catalog = context.schema().whole(context.deadline());
    const auto index = context.indexes().index_of({catalog, policy, notes_of(context, catalog)});
    const SearchSettings& settings = context.interpreter().settings();
    const auto wanted = static_cast<std::size_t>(limit);
    const std::size_t candidates = schema_index::candidates_for_reranking(settings, wanted);

    schema_index::Question question = index->read(query);
    Found found = index->search(question, candidates);
    // A one-shot caller gets no second chance, so vectors that are nearly there are waited for.
    const auto patience = std::chrono::seconds(found.is_weak ? 5 : 1);
    const auto meaning = context.interpreter().interpret(index, question, patience, context.deadline());
    if (!meaning.notice.empty()) reply.notice(meaning.notice);
    if (!question.near_tables.empty()) found = index->search(question, candidates);

    const std::vector<ValueMatch> values = context.values().match(query, names_of(found), catalog, context);
    for (const ValueMatch& value : values) question.values.push_back({value.table, static_cast<float>(value.strength)});
    if (!values.empty()) found = index->search(question, candidates);
    if (const std::string trouble =
            schema_index::apply_reranking(settings, query, found.tables, wanted, context.deadline());
        !trouble.empty()) {
      reply.notice(trouble);
    }

    context.record().tables = names_of(found);
    mention_unread_notes(context, reply);
    write_search_reply(context, reply,
                       {*index, question, found, values, meaning.is_building || context.values().is_building()});
  }
};

}  // namespace

Tool search_schema_docs_tool() { return declare<SearchSchemaDocs>(); }

}  // namespace sqlscout::tools
