// The unique keys of tables, and those that views, derived tables and CTEs get from their queries.
#include <algorithm>

#include "sql/analyse/join_graph.hpp"

namespace sqlscout::sql {
namespace {

// Each candidate costs a pass over the conditions, and real queries have their keys among the first few.
constexpr std::size_t most_key_candidates = 32;

std::optional<std::size_t> output_of(const Block& block, const SortKey& key) {
  const auto found = std::ranges::find_if(block.outputs, [&](const Output& output) {
    if (key.column) return output.origin == key.column;
    return output.item != nullptr && same_expression(block, *output.item->expr, *key.expr);
  });
  return found == block.outputs.end() ? std::nullopt : std::optional<std::size_t>(found - block.outputs.begin());
}

// Whether these outputs leave at most one row of the block's result.
bool is_key(const JoinGraph& graph, Fixed fixed, std::span<const std::size_t> outputs) {
  const Block& block = *graph.block;
  for (const std::size_t output : outputs) {
    const ColumnOf origin = block.outputs[output].origin;
    if (origin && origin.relation->block == &block) fixed.add(origin);
  }
  if (!graph.aggregates) return fixed.has_all();
  return std::ranges::all_of(graph.grouping, [&](const SortKey& key) {
    if (key.column) return fixed.has(key.column);
    const auto output = output_of(block, key);
    return output && std::ranges::count(outputs, *output) > 0;
  });
}

}  // namespace

Key Analysis::keep(std::span<const std::size_t> columns) {
  auto& kept = arena_.make<List<std::size_t>>();
  kept.assign(columns.begin(), columns.end());
  return kept;
}

List<Key> Analysis::keys_of(const Relation& relation) {
  List<Key> keys(&arena_);
  if (const Shape* shape = relation.shape) {
    const auto& limit = shape->query->limit;
    if (limit && limit->count && *limit->count <= 1) return {{Key()}, &arena_};
    if (shape->block == nullptr || shape->fields.size() != relation.fields.size()) return keys;
    auto found = result_keys_.find(shape->block);
    if (found == result_keys_.end())
      found = result_keys_.emplace(shape->block, keys_of_result(graph(*shape->block))).first;
    return {found->second, &arena_};
  }
  if (relation.table == nullptr) return keys;
  for (const Index& index : relation.table->indexes) {
    if (!index.is_unique()) continue;
    auto& columns = arena_.make<List<std::size_t>>();
    for (const std::string& name : index.columns) {
      if (const Column* column = relation.table->find_column(name))
        columns.push_back(column - relation.table->columns.data());
    }
    if (!columns.empty() && columns.size() == index.columns.size()) keys.emplace_back(columns);
  }
  return keys;
}

List<Key> Analysis::keys_of_result(const JoinGraph& graph) {
  const Block& block = *graph.block;
  List<Key> keys(&arena_);
  if (block.select->rows.size() > 1) return keys;
  const Fixed constants(graph);
  std::size_t tried = 0;
  std::vector<std::size_t> candidate;
  const auto consider = [&] {
    if (++tried <= most_key_candidates && is_key(graph, constants, candidate)) keys.push_back(keep(candidate));
    candidate.clear();
  };
  const auto propose = [&](const SortKey& key) {
    if (key.column && constants.has(key.column)) return;
    if (const auto output = output_of(block, key)) candidate.push_back(*output);
  };
  consider();
  if (!keys.empty()) return keys;
  if (graph.aggregates) {
    std::ranges::for_each(graph.grouping, propose);
    consider();
  }
  for (Relation* relation : block.relations) {
    for (const Key key : graph.keys[relation->position]) {
      for (const std::size_t column : key) propose({.column = {relation, column}});
      consider();
    }
  }
  if (block.select->distinct) {
    for (std::size_t i = 0; i < block.outputs.size(); ++i) candidate.push_back(i);
    keys.push_back(keep(candidate));
  }
  return keys;
}

}  // namespace sqlscout::sql
