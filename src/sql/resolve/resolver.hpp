// Resolves one statement or one view's definition.
//
// Where the servers' rules for a name are subtle, it errs in one of two safe ways: it has the name sent qualified, so
// that it can mean nothing else, or it counts a use of everything that the name might mean.
#pragma once

#include <map>
#include <optional>

#include "sql/resolve/resolution.hpp"

namespace sqlscout::sql {

class Resolver {
 public:
  struct Shared {
    Resolution& resolution;
    const Catalog& catalog;
    const Policy& policy;
    std::size_t work = 0;
    int view_depth = 0;
  };

  Resolver(Shared& shared, const Syntax& syntax, ViewRead* view = nullptr)
      : shared_(shared), out_(shared.resolution), syntax_(syntax), view_(view) {}

  const Shape& statement();

 private:
  // Whether a name may mean a select item.
  enum class Items : std::uint8_t { unseen, after_columns, beside_columns };

  // Where a name is looked for: some of a block's relations, then the frames around it.
  struct Frame {
    Block* block = nullptr;
    std::size_t first = 0;
    std::size_t end = 0;
    Items items = Items::unseen;
    const Frame* outer = nullptr;
    // In a select list: window keys, with the field that each feeds. They wait, since they may name a later item.
    List<std::pair<const Expr*, Field*>>* window_keys = nullptr;
    const Relation* reader = nullptr;  // In a FROM clause: the LATERAL or JSON_TABLE whose view this is.

    [[nodiscard]] bool sees(const Relation& relation) const;
  };

  // What becomes of an expression's value.
  struct Purpose {
    FieldUse::Kind use = FieldUse::Kind::compute;
    Field* feeds = nullptr;
  };

  // resolve_query.cpp
  Shape& query(const Query& query, const Frame* outer, bool is_result, const Cte* defining = nullptr);
  Shape& term(const Term& term, const Frame* outer, bool is_result, const Cte* defining);
  Shape& set_operation(const Query& query, const Frame* outer, bool is_result, const Cte* defining);
  Block& select(const Select& select, const Frame* outer);
  void select_item(Block& block, const SelectItem& item, const Frame& frame);
  void values(Block& block, const Frame& frame);
  Field& add_output(Block& block, std::string_view name, const SelectItem* item, ColumnOf origin = {});
  void order_by(const Query& query, const Shape& shape, const Frame* outer);
  void sort_key(const Expr& key, const Frame& frame, FieldUse::Kind use);
  void use_all(const Shape& shape, FieldUse::Kind use, std::uint32_t token);

  // resolve_from.cpp
  void from_clause(Block& block, const Frame* outer);
  void relation(Relation& relation, const Frame& siblings);
  void named_relation(Relation& relation);
  const Table& table(const TableSource& source);
  const Shape* view_shape(const Table& view);
  void join(Block& block, const Join& join, const Frame* outer);
  void share_column(Block& block, const Join& join, std::string_view name);
  List<ColumnOf> star_columns(const Block& block, const Expr& star);
  List<ColumnOf> unqualified_columns(const Block& block, std::size_t first, std::size_t end);
  Field& field(ColumnOf column);

  // resolve_expression.cpp
  const Shape& subquery(const Query& query, const Frame& frame);
  void expression(const Expr& expr, const Frame& frame, Purpose purpose);
  bool join_condition(const Expr& test, const Frame& frame, Purpose purpose);
  const Binding& bind(const Expr& name, const Frame& frame, Purpose purpose);
  const Binding& record(const Binding& binding);
  std::optional<ColumnOf> find_column(const Expr& name, const Frame& frame, bool may_be_ambiguous);
  std::optional<ColumnOf> find_row_id(const Expr& name, const Frame& frame);
  const Field* find_item(std::string_view name, const Block& block, Purpose purpose, std::uint32_t token);
  void use_lookalikes(const Expr& name, const Frame& frame, std::string_view table, Purpose purpose);
  void use_similar_columns(const Expr& name, Relation& relation, const Frame& frame, Purpose purpose);
  void use_namesakes(const Expr& name, ColumnOf column, const Frame& frame, Purpose purpose);
  void use_other_meanings(const Expr& name, const Frame& frame, Purpose purpose);
  [[nodiscard]] bool answers_to(const Relation& relation, const Expr& name) const;
  void use(const Field& field, Purpose purpose, std::uint32_t token);
  void use_in_join(const Field& left, const Field& right, std::uint32_t token);

  // resolver.cpp
  Field& new_field(std::string_view name);
  static void feed(Field& field, const Field& source);
  bool is_visible(ColumnOf column);
  [[nodiscard]] bool same_table_name(std::string_view left, std::string_view right) const;
  void spend(std::size_t work);
  [[noreturn]] void unknown_column(const Expr& name, const Frame& frame);
  [[noreturn]] void invalid(std::uint32_t token, std::string_view why) const;

  Shared& shared_;
  Resolution& out_;
  const Syntax& syntax_;
  ViewRead* view_;  // Null for the caller's text.
  std::span<const Binding*> bindings_;
  std::pmr::map<const Cte*, const Shape*> ctes_{&out_.arena};
};

// The table, if the caller may read it.
const Table& readable_table(const TableName& name, const Catalog& catalog, const Policy& policy);

}  // namespace sqlscout::sql
