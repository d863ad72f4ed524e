// What each name in a statement means, and how values flow from the catalog's columns to the result.
// These are facts; approve/ decides what is allowed.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sql/policy.hpp"
#include "sql/syntax/tree.hpp"

namespace sqlscout::sql {

// A column of a table, of a view or of a query's result. Recursive CTEs make cycles of them.
struct Field {
  explicit Field(Arena* arena) : sources(arena) {}

  std::size_t id = 0;  // Its position in Resolution::fields.
  std::string_view name;
  const Table* table = nullptr;  // With `column`, for a column of the catalog.
  const Column* column = nullptr;
  List<const Field*> sources;  // The fields that feed it.
  bool computed = false;       // It is more than a copy of its sources.
  bool hidden = false;         // It is, or is fed by, a column that is out of scope.
  bool in_view = false;        // Only a view's definition reads it.
};

// A use that lets a field's values shape the result. Being selected as it is, is no use.
struct FieldUse {
  enum class Kind : std::uint8_t { filter, join, group, sort, compute, count };

  const Field* field = nullptr;
  Kind kind = Kind::compute;
  std::uint32_t token = 0;
  const Field* partner = nullptr;  // For a join, what it must equal.
};

struct Block;

// The result of a query.
struct Shape {
  explicit Shape(Arena* arena) : fields(arena), parts(arena) {}

  const Query* query = nullptr;  // Null for a bare SELECT in a set operation.
  List<Field*> fields;
  Block* block = nullptr;    // Unless it comes from a set operation,
  List<const Shape*> parts;  // which has these.
};

// One entry of a FROM clause.
struct Relation {
  explicit Relation(Arena* arena) : fields(arena), merged(arena) {}

  const Block* block = nullptr;
  std::size_t position = 0;  // Among the block's relations.
  const TableSource* source = nullptr;
  std::string_view name;  // What qualifies its columns.
  const Table* table = nullptr;
  const Cte* cte = nullptr;
  const Shape* shape = nullptr;               // Of a derived table, a CTE or a view's definition.
  std::span<const std::string_view> renamed;  // Column names given by the query.
  List<Field*> fields;                        // A table's are null until they are used.
  List<bool> merged;                          // Columns that USING has folded into the other side's.
  bool shares_name = false;                   // With a table of another database in the same clause.

  [[nodiscard]] std::string_view column_name(std::size_t column) const {
    if (table != nullptr) return table->columns[column].name;
    return renamed.empty() ? fields[column]->name : renamed[column];
  }
};

struct ColumnOf {
  Relation* relation = nullptr;
  std::size_t column = 0;

  [[nodiscard]] std::string_view name() const { return relation->column_name(column); }
  [[nodiscard]] const Field* field() const { return relation->fields[column]; }
  explicit operator bool() const { return relation != nullptr; }
  bool operator==(const ColumnOf&) const = default;
};

struct Output {
  Field* field = nullptr;
  const SelectItem* item = nullptr;  // Null for VALUES.
  ColumnOf origin;                   // For a star, or a column selected as it is.
};

// The columns that USING or NATURAL sets equal.
struct SharedColumn {
  const Join* join = nullptr;
  ColumnOf left;
  ColumnOf right;
};

struct Binding {
  const Expr* expr = nullptr;
  ColumnOf column;  // Without a relation when the name means a select item.
  const Field* field = nullptr;
  bool needs_qualifier = false;  // A change of schema could otherwise give the name another meaning.
};

// One SELECT.
struct Block {
  explicit Block(Arena* arena) : relations(arena), outputs(arena), shared(arena), subqueries(arena) {}

  const Select* select = nullptr;
  const Query* query = nullptr;  // Whose ORDER BY and LIMIT apply to it alone, if any.
  List<Relation*> relations;     // In the order of select->from.
  List<Output> outputs;
  List<SharedColumn> shared;
  List<const Shape*> subqueries;             // Those in its expressions.
  bool correlated = false;                   // It reads a column of a block around it.
  bool is_result = false;                    // Its rows go to the caller as they are.
  std::span<const Binding* const> bindings;  // Of its whole text, by a column's first token.

  [[nodiscard]] std::span<const Expr* const> order_by() const {
    return query == nullptr ? std::span<const Expr* const>() : query->order_by;
  }
  // Null unless `expr` is a column.
  [[nodiscard]] const Binding* binding(const Expr& expr) const {
    return expr.kind == Expr::Kind::column ? bindings[expr.span.first] : nullptr;
  }
};

struct ViewRead {
  const Table* view = nullptr;
  const Table* named_view = nullptr;   // The view in the caller's text that leads to it.
  std::unique_ptr<Syntax> definition;  // Null when it is unreadable or trusted.
  const Shape* shape = nullptr;
  std::vector<const Table*> tables;  // Those that the definition names.
};

struct Resolution {
  Arena arena;
  List<Field*> fields{&arena};
  std::vector<std::unique_ptr<ViewRead>> views;

  // The rest covers the caller's text, not the views' definitions.
  const Shape* result = nullptr;
  const Table* described = nullptr;  // By DESCRIBE, SHOW COLUMNS or SHOW INDEX.
  List<const Block*> blocks{&arena};
  List<const Cte*> ctes{&arena};
  List<FieldUse> uses{&arena};
};

// What is out of scope fails as if it did not exist. The result points into all three arguments.
std::unique_ptr<Resolution> resolve(const Syntax& syntax, const Catalog& catalog, const Policy& policy);

}  // namespace sqlscout::sql
