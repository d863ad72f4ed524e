#include "sql/quote.hpp"
#include "sql/resolve/resolver.hpp"
#include "support/text.hpp"

namespace sqlscout::sql {
namespace {

// The servers compare some names without regard to accents, so that "pässword" may find "password".
bool might_be_same_name(std::string_view left, std::string_view right) {
  constexpr char32_t first_without_accents = 0x2E80;  // Chinese and beyond.
  while (!left.empty() && !right.empty()) {
    const auto [low, high] = std::minmax({take_character(left), take_character(right)});
    const bool differ =
        high < 0x80 ? ascii_lower(char(low)) != ascii_lower(char(high)) : low != high && low >= first_without_accents;
    if (differ) return false;
  }
  return left.empty() && right.empty();
}

}  // namespace

const Shape& Resolver::subquery(const Query& query, const Frame& frame) {
  const Shape& shape = this->query(query, &frame, false);
  frame.block->subqueries.push_back(&shape);
  return shape;
}

void Resolver::expression(const Expr& expr, const Frame& frame, Purpose purpose) {
  if (expr.kind == Expr::Kind::column) return use(*bind(expr, frame, purpose).field, purpose, expr.span.first);
  if (purpose.use == FieldUse::Kind::filter && join_condition(expr, frame, purpose)) return;
  if (expr.query != nullptr) {
    const Shape& shape = subquery(*expr.query, frame);
    if (expr.kind == Expr::Kind::exists) return;
    for (const Field* field : shape.fields) use(*field, purpose, expr.span.first);
  }
  if (expr.kind == Expr::Kind::call && expr.text == "COUNT" && !expr.stored && expr.arguments.size() == 1 &&
      expr.arguments.front()->kind == Expr::Kind::column) {
    purpose = {FieldUse::Kind::count};
  }
  for (const Expr* argument : expr.arguments) expression(*argument, frame, purpose);
  for (const Expr* key : expr.ordering) {
    if (expr.windowed && frame.window_keys != nullptr) {
      frame.window_keys->emplace_back(key, purpose.feeds);
    } else {
      expression(*key, frame, {FieldUse::Kind::sort, purpose.feeds});
    }
  }
}

// Resolves a = b and a IN (SELECT b ...), which compare two columns and nothing else.
bool Resolver::join_condition(const Expr& test, const Frame& frame, Purpose purpose) {
  const bool equality = test.kind == Expr::Kind::comparison && (test.text == "=" || test.text == "<=>");
  if ((!equality && test.kind != Expr::Kind::in) || test.arguments.size() != 2) return false;
  const Expr& left = *test.arguments[0];
  const Expr& right = *test.arguments[1];
  if (left.kind != Expr::Kind::column || right.kind != (equality ? Expr::Kind::column : Expr::Kind::subquery)) {
    return false;
  }
  const Field& field = *bind(left, frame, purpose).field;
  if (equality) {
    use_in_join(field, *bind(right, frame, purpose).field, test.span.first);
  } else {
    for (const Field* other : subquery(*right.query, frame).fields) use_in_join(field, *other, test.span.first);
  }
  return true;
}

// Finds what a name means. The caller records the use of that; other things that it might mean are recorded here.
const Binding& Resolver::bind(const Expr& name, const Frame& frame, Purpose purpose) {
  for (const Frame* level = &frame; level != nullptr; level = level->outer) {
    const auto item = [&](Items when) {
      return name.table.empty() && level->items == when ? find_item(name.text, *level->block, purpose, name.span.first)
                                                        : nullptr;
    };
    const Field* selected = item(Items::beside_columns);
    const auto named = find_column(name, *level, selected != nullptr);
    const auto column = named || selected != nullptr ? named : find_row_id(name, *level);
    if (column && !is_visible(*column)) break;
    if (column && selected == nullptr) {
      for (const Frame* inner = &frame; inner != level; inner = inner->outer) {
        use_lookalikes(name, *inner, column->relation->name, purpose);
      }
      // A server that does not look ahead in a FROM clause would find something further out.
      if (level->reader != nullptr && column->relation->position > level->reader->position && level->outer != nullptr) {
        use_other_meanings(name, *level->outer, purpose);
      }
      return record({&name, *column, &field(*column), !named || (name.table.empty() && frame.outer != nullptr)});
    }
    if (selected == nullptr) selected = item(Items::after_columns);
    if (selected == nullptr) {
      level->block->correlated = true;
      continue;
    }
    // A select item cannot be qualified, so the server may find something else first.
    const auto& outputs = level->block->outputs;
    const bool is_that_column = column && level == &frame && std::ranges::any_of(outputs, [&](const Output& output) {
                                  return output.field == selected && output.origin == *column;
                                });
    if (is_that_column) {
      use_namesakes(name, *column, frame, purpose);
      return record({&name, *column, selected});
    }
    use_other_meanings(name, frame, purpose);
    return record({.expr = &name, .field = selected});
  }
  unknown_column(name, frame);
}

const Binding& Resolver::record(const Binding& binding) {
  auto& kept = out_.arena.make<Binding>();
  kept = binding;
  bindings_[binding.expr->span.first] = &kept;
  return kept;
}

std::optional<ColumnOf> Resolver::find_column(const Expr& name, const Frame& frame, bool may_be_ambiguous) {
  std::optional<ColumnOf> found;
  for (Relation* relation : std::span(frame.block->relations).subspan(frame.first, frame.end - frame.first)) {
    if (!answers_to(*relation, name) || !frame.sees(*relation)) continue;
    spend(relation->fields.size() + (frame.reader != nullptr ? frame.end : 0));
    for (std::size_t i = 0; i < relation->fields.size(); ++i) {
      if (!equal_ignoring_case(relation->column_name(i), name.text)) continue;
      if (name.table.empty() && relation->merged[i]) break;
      const ColumnOf column{relation, i};
      if (found && !may_be_ambiguous && is_visible(*found) && is_visible(column)) {
        invalid(name.span.first, fmt::format("{0} is ambiguous. Write {1}.{0} or {2}.{0}.", display_name(name.text),
                                             display_name(found->relation->name), display_name(relation->name)));
      }
      if (!found || !is_visible(*found)) found = column;
      break;
    }
  }
  return found;
}

// _rowid is another name for a primary key of one integer column. The column's own name is sent in its place.
std::optional<ColumnOf> Resolver::find_row_id(const Expr& name, const Frame& frame) {
  if (!equal_ignoring_case(name.text, "_rowid")) return std::nullopt;
  std::vector<ColumnOf> keys;
  for (Relation* relation : std::span(frame.block->relations).subspan(frame.first, frame.end - frame.first)) {
    const Table* table = relation->table;
    if (table == nullptr || !answers_to(*relation, name) || !frame.sees(*relation)) continue;
    const auto key = std::ranges::find(table->indexes, Index::Kind::primary, &Index::kind);
    if (key == table->indexes.end() || key->columns.size() != 1) continue;
    const Column* column = table->find_column(key->columns.front());
    if (column == nullptr || column->family() != TypeFamily::integer) continue;
    keys.push_back({relation, static_cast<std::size_t>(column - table->columns.data())});
  }
  if (keys.size() > 1) invalid(name.span.first, "_rowid is ambiguous. Put its table's name before it.");
  return keys.empty() ? std::nullopt : std::optional(keys.front());
}

// The first select item of that name. Any further ones count as used.
const Field* Resolver::find_item(std::string_view name, const Block& block, Purpose purpose, std::uint32_t token) {
  const Field* found = nullptr;
  spend(block.outputs.size());
  for (const Output& output : block.outputs) {
    if (!equal_ignoring_case(output.field->name, name)) continue;
    if (found != nullptr) use(*output.field, purpose, token);
    if (found == nullptr) found = output.field;
  }
  return found;
}

// A nearer table of the same name is searched first, and the server may find there what we did not.
void Resolver::use_lookalikes(const Expr& name, const Frame& frame, std::string_view table, Purpose purpose) {
  for (Relation* relation : std::span(frame.block->relations).subspan(frame.first, frame.end - frame.first)) {
    if (same_table_name(relation->name, table)) use_similar_columns(name, *relation, frame, purpose);
  }
}

void Resolver::use_similar_columns(const Expr& name, Relation& relation, const Frame& frame, Purpose purpose) {
  spend(relation.fields.size());
  for (std::size_t i = 0; i < relation.fields.size(); ++i) {
    if (!might_be_same_name(relation.column_name(i), name.text)) continue;
    if (!is_visible({&relation, i})) unknown_column(name, frame);
    use(field({&relation, i}), purpose, name.span.first);
  }
}

// A select item settles which of several columns a name means, but the server looks at the others first.
void Resolver::use_namesakes(const Expr& name, ColumnOf column, const Frame& frame, Purpose purpose) {
  for (std::size_t i = column.relation->position + 1; i < frame.end; ++i) {
    const auto other = find_column(name, {frame.block, i, i + 1}, true);
    if (other && is_visible(*other)) use(field(*other), purpose, name.span.first);
  }
}

void Resolver::use_other_meanings(const Expr& name, const Frame& frame, Purpose purpose) {
  for (const Frame* level = &frame; level != nullptr; level = level->outer) {
    for (Relation* relation : level->block->relations) use_similar_columns(name, *relation, frame, purpose);
    for (const Output& output : level->block->outputs) {
      if (might_be_same_name(output.field->name, name.text)) use(*output.field, purpose, name.span.first);
    }
  }
}

bool Resolver::answers_to(const Relation& relation, const Expr& name) const {
  if (name.table.empty()) return true;
  // information_schema answers to any letter case.
  const bool any_case = relation.table != nullptr && is_catalog_database(relation.table->id.database);
  const auto same = [&](std::string_view left, std::string_view right) {
    return any_case ? equal_ignoring_case(left, right) : same_table_name(left, right);
  };
  return same(relation.name, name.table) &&
         (name.database.empty() || (relation.table != nullptr && same(relation.table->id.database, name.database)));
}

void Resolver::use(const Field& field, Purpose purpose, std::uint32_t token) {
  constexpr std::size_t cost_of_memory = 16;
  spend(cost_of_memory);
  if (purpose.feeds != nullptr) feed(*purpose.feeds, field);
  if (view_ == nullptr) out_.uses.push_back({&field, purpose.use, token});
}

void Resolver::use_in_join(const Field& left, const Field& right, std::uint32_t token) {
  if (view_ != nullptr) return;
  out_.uses.push_back({&left, FieldUse::Kind::join, token, &right});
  out_.uses.push_back({&right, FieldUse::Kind::join, token, &left});
}

}  // namespace sqlscout::sql
