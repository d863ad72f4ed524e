// Many tables keep deleted rows and mark them in a column. An aggregate that never looks at the mark counts them.
#include <algorithm>

#include "sql/lints/lints.hpp"
#include "sql/policy/phrases.hpp"
#include "sql/quote.hpp"
#include "support/text.hpp"

namespace sqlscout::sql {
namespace {

bool marks_deletion(const Column& column) {
  static const Phrases names(
      "deleted isdeleted isdelete isdel ifdelete delflag deleteflag deletedflag delstatus deletestatus deletedstatus "
      "deletestate "
      "delmark deletemark deletedat deletedon deletedtime deletetime deletedate deleteddate datedeleted deltime "
      "softdeleted isremoved removedat discardedat 是否删除 是否已删除 删除状态 删除标记 删除标志 删除标识 删除时间 "
      "逻辑删除 逻辑删除标记 逻辑删除标志 软删除");
  // Most columns end here, before their words are split.
  const auto mentions = [](std::string_view text, std::string_view part) {
    return !std::ranges::search(text, part, {}, ascii_lower).empty();
  };
  if (column.comment.contains("删除") && names.is(subject_of(column.comment))) return true;
  return (mentions(column.name, "del") || mentions(column.name, "remov") || mentions(column.name, "discard") ||
          column.name.contains("删除")) &&
         names.is(words_of(column.name));
}

// Every field whose values shape or are part of the result.
std::vector<bool> find_heeded(const Resolution& resolution) {
  std::vector<const Field*> pending(resolution.result->fields.begin(), resolution.result->fields.end());
  for (const FieldUse& use : resolution.uses) pending.push_back(use.field);
  return with_sources(std::move(pending), resolution);
}

std::string fix_for(ColumnOf mark, const Column& column) {
  const std::string name = qualified_name(mark);
  const TypeFamily family = column.family();
  if (family == TypeFamily::date || family == TypeFamily::datetime) return fmt::format("add {} IS NULL", name);
  if (family == TypeFamily::text || family == TypeFamily::enumeration) return fmt::format("filter on {}", name);
  return fmt::format("add {} = 0", column.nullable ? fmt::format("COALESCE({}, 0)", name) : name);
}

// The relations whose rows are aggregated or chosen. One that only lends a name to a group is left out: last year's
// sales stand, though the product is gone.
std::vector<Relation*> counted_relations(const JoinGraph& graph) {
  const Block& block = *graph.block;
  std::vector<Relation*> counted;
  const auto count = [&](Relation* relation) {
    if (relation->table != nullptr && std::ranges::count(counted, relation) == 0) counted.push_back(relation);
  };
  bool counts_rows = false;
  walk_after_grouping(block, [&](const Expr& call) {
    if (!is_aggregate_call(call)) return true;
    counts_rows |= relations_in(block, call).none();
    walk(&call, [&](const Expr& expr) {
      if (const ColumnOf column = stored_column(own_column(block, expr))) count(column.relation);
      return true;
    });
    return false;
  });
  if (counted.empty() && !counts_rows) return counted;
  RelationSet filtered;
  for (const Condition& condition : graph.conditions) {
    if (condition.relations.count() == 1) filtered |= condition.relations;
  }
  const Fixed constants(graph);
  for (Relation* relation : block.relations) {
    Fixed fixed = constants;
    fixed.add(*relation);
    if (filtered[relation->position] || (counts_rows && fixed.has_all())) count(relation);
  }
  std::erase_if(counted,
                [&](const Relation* relation) { return relation->block == &block && constants.has(*relation); });
  return counted;
}

}  // namespace

void check_soft_deletes(const JoinGraph& graph, LintContext& context) {
  if (!graph.aggregates) return;
  std::vector<bool> heeded;
  for (Relation* relation : counted_relations(graph)) {
    const Table& table = *relation->table;
    const auto mark = std::ranges::find_if(table.columns, marks_deletion);
    if (mark == table.columns.end() || table.is_view || !context.policy.shows(table.id, mark->name)) continue;
    if (heeded.empty()) heeded = find_heeded(context.resolution);
    bool is_heeded = has_row_filter_on(table, *mark, context.policy) || has_usual_filter_on(table, *mark, context);
    for (const Field* field : relation->fields) {
      is_heeded |= field != nullptr && heeded[field->id] && marks_deletion(*field->column);
    }
    if (is_heeded) continue;
    context.warn(fmt::format("{} marks deleted rows in {}, and this aggregate includes them. To leave them out, {}.",
                             display_name(table.id, context.policy.default_database()), display_name(mark->name),
                             fix_for({relation, static_cast<std::size_t>(mark - table.columns.begin())}, *mark)));
  }
}

}  // namespace sqlscout::sql
