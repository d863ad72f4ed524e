// How the relations of one SELECT hang together: its conditions, the equalities among them, and the unique keys.
// From these follows whether a join can repeat a row.
#pragma once

#include <map>

#include "sql/analyse/expressions.hpp"

namespace sqlscout::sql {

// One operand of the AND in WHERE or ON.
struct Condition {
  const Expr* test = nullptr;
  const Join* join = nullptr;  // Null for WHERE.
  RelationSet relations;
};

// Says that `column` has one value, once `other` has, or else once each of `needs` has one row.
// An equality of two columns is listed both ways.
struct Equality {
  ColumnOf column;
  ColumnOf other;
  RelationSet needs;
  const Expr* value = nullptr;  // Null for USING.
  bool finds_rows = true;       // The server can look `column` up by it, and drops the rows that differ.
};

// Columns of one relation, by position. With none, the relation has at most one row.
using Key = std::span<const std::size_t>;

struct JoinGraph {
  explicit JoinGraph(Arena* arena)
      : conditions(arena), equalities(arena), keys(arena), waiting_on(arena), first_column(arena), grouping(arena) {}

  const Block* block = nullptr;
  List<Condition> conditions;
  List<Equality> equalities;
  // These three are by relation.
  List<List<Key>> keys;
  List<List<const Equality*>> waiting_on;
  List<std::size_t> first_column;  // In a numbering of all the block's columns, with their count last.
  RelationSet unmatched;           // Outer-joined, and kept only where they have no row.
  List<SortKey> grouping;
  bool aggregates = false;  // It has an aggregate or GROUP BY.
};

// Builds each block's graph once.
class Analysis {
 public:
  const JoinGraph& graph(const Block& block);

 private:
  List<Key> keys_of(const Relation& relation);
  List<Key> keys_of_result(const JoinGraph& graph);
  Key keep(std::span<const std::size_t> columns);

  Arena arena_;
  std::pmr::map<const Block*, const JoinGraph*> graphs_{&arena_};
  std::pmr::map<const Block*, List<Key>> result_keys_{&arena_};
};

// What has one value, given the constants in the conditions and whatever is added.
class Fixed {
 public:
  // With `by_lookup`, only equalities that find rows count.
  explicit Fixed(const JoinGraph& graph, bool by_lookup = false);

  void add(ColumnOf column);
  void add(const Relation& relation);
  // As within one group of GROUP BY.
  void add_grouping();

  [[nodiscard]] bool has(ColumnOf column) const;
  [[nodiscard]] bool has(const Relation& relation) const { return relations_[relation.position]; }
  [[nodiscard]] bool has(const RelationSet& relations) const { return (relations & ~relations_).none(); }
  [[nodiscard]] bool has_all() const { return relations_.count() == graph_->block->relations.size(); }

 private:
  [[nodiscard]] bool applies(const Equality& equality) const;
  void follow(std::size_t relation);

  const JoinGraph* graph_;
  bool by_lookup_;
  RelationSet relations_;
  std::vector<bool> columns_;
  std::vector<std::size_t> pending_;
};

// Labels each relation with the first of those that some condition ties it to, directly or not.
std::vector<std::size_t> connected_groups(const JoinGraph& graph);

}  // namespace sqlscout::sql
