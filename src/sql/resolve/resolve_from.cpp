#include "sql/quote.hpp"
#include "sql/resolve/resolver.hpp"
#include "sql/syntax/parser.hpp"
#include "support/text.hpp"

namespace sqlscout::sql {

// LATERAL and JSON_TABLE see the tables that are read before them. Of a RIGHT JOIN, the right side is read first.
bool Resolver::Frame::sees(const Relation& relation) const {
  if (reader == nullptr) return true;
  const auto [low, high] = std::minmax(relation.position, reader->position);
  const bool swapped = std::ranges::any_of(block->select->joins, [&](const Join* join) {
    return join->kind == Join::Kind::right && join->left <= low && low < join->right && join->right <= high &&
           high < join->end;
  });
  return swapped != (relation.position < reader->position);
}

void Resolver::from_clause(Block& block, const Frame* outer) {
  const Select& select = *block.select;
  block.relations.reserve(select.from.size());
  for (const TableSource* source : select.from) {
    auto& added = out_.arena.make<Relation>();
    added.block = &block;
    added.position = block.relations.size();
    added.source = source;
    added.name = source->alias.empty() ? source->name : source->alias;
    block.relations.push_back(&added);
  }
  const auto view_from = [&](const Relation* reader) {
    return Frame{.block = &block, .end = block.relations.size(), .outer = outer, .reader = reader};
  };
  const auto is_resolved = [](const Relation& each) { return each.table != nullptr || !each.fields.empty(); };
  auto next_join = select.joins.begin();
  for (Relation* each : block.relations) {
    Relation& added = *each;
    const TableSource* source = added.source;
    if (source->lateral || !source->arguments.empty()) {
      spend(block.relations.size() * select.joins.size());
      List<Relation*> ahead(&out_.arena);
      for (Relation* later : std::span(block.relations).subspan(added.position + 1)) {
        if (view_from(&added).sees(*later) && !is_resolved(*later)) ahead.push_back(later);
      }
      std::ranges::sort(ahead, [&](const Relation* a, const Relation* b) { return view_from(b).sees(*a); });
      for (Relation* later : ahead) relation(*later, view_from(later));
    }
    if (!is_resolved(added)) relation(added, view_from(&added));
    for (Relation* other : std::span(block.relations).first(added.position)) {
      if (!same_table_name(other->name, added.name)) continue;
      if (other->table == nullptr || added.table == nullptr || other->table->id.database == added.table->id.database) {
        invalid(source->name_span.first,
                fmt::format("two tables are called {}. Give each its own alias.", display_name(added.name)));
      }
      other->shares_name = added.shares_name = true;
    }
    for (; next_join != select.joins.end() && (*next_join)->end == added.position + 1; ++next_join) {
      join(block, **next_join, outer);
    }
  }
}

void Resolver::relation(Relation& relation, const Frame& siblings) {
  const TableSource& source = *relation.source;
  Field* document = nullptr;
  if (source.kind == TableSource::Kind::named) {
    named_relation(relation);
  } else if (source.kind == TableSource::Kind::derived) {
    relation.shape = &query(*source.query, source.lateral ? &siblings : siblings.outer, false);
    relation.renamed = source.columns;
  } else {
    document = &new_field({});
    document->computed = true;
  }
  for (const Expr* argument : source.arguments) expression(*argument, siblings, {.feeds = document});

  if (relation.table != nullptr) {
    relation.fields.resize(relation.table->columns.size());
  } else if (relation.shape != nullptr) {
    relation.fields.assign(relation.shape->fields.begin(), relation.shape->fields.end());
  } else {
    for (const std::string_view name : source.columns) feed(*relation.fields.emplace_back(&new_field(name)), *document);
  }
  if (!relation.renamed.empty() && relation.renamed.size() != relation.fields.size()) {
    invalid(source.name_span.first,
            fmt::format("{} names {} columns, but its query has {}.", display_name(relation.name),
                        relation.renamed.size(), relation.fields.size()));
  }
  constexpr std::size_t cost_of_memory = 4;
  spend(relation.fields.size() * cost_of_memory);
  relation.merged.resize(relation.fields.size());
}

void Resolver::named_relation(Relation& relation) {
  const TableSource& source = *relation.source;
  const Dialect& dialect = shared_.policy.dialect();
  const bool any_case = dialect.mariadb || dialect.folds_table_names;
  relation.cte = any_case && source.cte_in_another_case != nullptr ? source.cte_in_another_case : source.cte;
  if (relation.cte == nullptr) {
    relation.table = &table(source);
    if (relation.table->is_view) relation.shape = view_shape(*relation.table);
    if (relation.table->columns.empty() && view_ == nullptr) {
      fail(ErrorKind::access_denied, "No column of {} can be read. Ask an administrator to grant SELECT on it.",
           display_name(relation.table->id, shared_.policy.default_database()));
    }
    return;
  }
  const auto found = ctes_.find(relation.cte);
  if (found == ctes_.end()) {
    invalid(source.name_span.first, "a recursive CTE must start with a SELECT that does not read it, then UNION.");
  }
  relation.shape = found->second;
  relation.renamed = relation.cte->columns;
}

const Table& Resolver::table(const TableSource& source) {
  const std::string& usual_database = view_ != nullptr ? view_->view->id.database : shared_.policy.default_database();
  const std::string_view database = source.database.empty() ? usual_database : source.database;
  const Table* table = shared_.catalog.find(database, source.name);
  if (view_ == nullptr) {
    if (table != nullptr && shared_.policy.may_read(table->id)) return *table;
    return readable_table({std::string(database), std::string(source.name)}, shared_.catalog, shared_.policy);
  }
  if (!shared_.policy.shows({std::string(database), std::string(source.name)})) {
    fail(ErrorKind::refused,
         "Refused: the view {} reads a table that is out of scope. To allow that, name the view in "
         "SQLSCOUT_TRUSTED_VIEWS.",
         display_name(view_->named_view->id, shared_.policy.default_database()));
  }
  if (table == nullptr) fail(ErrorKind::unknown_table, "The account cannot see a table behind the view.");
  view_->tables.push_back(table);
  return *table;
}

// Null when the guard does not look inside the view.
const Shape* Resolver::view_shape(const Table& view) {
  constexpr int max_view_depth = 32;
  for (const auto& read : out_.views) {
    if (read->view == &view && (read->shape != nullptr || read->definition == nullptr)) return read->shape;
  }
  ViewRead& read = *out_.views.emplace_back(new ViewRead{&view, view_ != nullptr ? view_->named_view : &view});
  const std::string name = display_name(read.named_view->id, shared_.policy.default_database());
  if (!view.problem.empty()) {
    fail(ErrorKind::invalid_query, "The view {} is broken ({}). Query its tables instead.", name, view.problem);
  }
  if (view.view_definition.empty() || shared_.policy.trusts(view.id) || is_system_database(view.id.database)) {
    return nullptr;
  }
  if (++shared_.view_depth > max_view_depth) {
    fail(ErrorKind::refused, "Refused: the view {} nests more than {} views.", name, max_view_depth);
  }
  try {
    read.definition = parse_statement(view.view_definition, view.id.database);
    if (read.definition->form != Syntax::Form::query) fail(ErrorKind::syntax, "A view must be a query.");
    read.shape = &Resolver(shared_, *read.definition, &read).statement();
  } catch (const Error& error) {
    if (read.definition != nullptr && error.kind() == ErrorKind::refused) throw;
    // The cause is left out, since it may quote names that are out of scope.
    fail(ErrorKind::refused,
         "Refused: the view {} cannot be checked, since its definition is not a plain read of columns that this "
         "account can see. Query its tables instead, or name it in SQLSCOUT_TRUSTED_VIEWS.",
         name);
  }
  --shared_.view_depth;
  return read.shape;
}

void Resolver::join(Block& block, const Join& join, const Frame* outer) {
  if (join.on != nullptr) {
    expression(*join.on, {&block, join.left, join.end, Items::unseen, outer}, {FieldUse::Kind::filter});
  }
  for (const std::string_view name : join.using_columns) share_column(block, join, name);
  if (!join.natural) return;
  const List<ColumnOf> right = unqualified_columns(block, join.right, join.end);
  for (const ColumnOf left : unqualified_columns(block, join.left, join.right)) {
    spend(right.size());
    if (std::ranges::any_of(right, [&](ColumnOf each) { return equal_ignoring_case(each.name(), left.name()); })) {
      share_column(block, join, left.name());
    }
  }
}

void Resolver::share_column(Block& block, const Join& join, std::string_view name) {
  Expr wanted(&out_.arena);
  wanted.text = name;
  const auto side = [&](std::size_t first, std::size_t end) {
    const auto column = find_column(wanted, {&block, first, end}, false);
    if (!column || !is_visible(*column)) {
      fail(ErrorKind::unknown_column, "There is no column {} on the {} of the join at {}. Join with ON instead.",
           display_name(name), first == join.left ? "left" : "right", syntax_.position_of(join.span.first));
    }
    return *column;
  };
  wanted.span = join.span;
  const SharedColumn shared{&join, side(join.left, join.right), side(join.right, join.end)};
  use_in_join(field(shared.left), field(shared.right), join.span.first);
  const ColumnOf folded = join.kind == Join::Kind::right ? shared.left : shared.right;
  folded.relation->merged[folded.column] = true;
  block.shared.push_back(shared);
}

// What `*` would give for these relations, in the order of the tables.
List<ColumnOf> Resolver::unqualified_columns(const Block& block, std::size_t first, std::size_t end) {
  List<ColumnOf> columns(&out_.arena);
  for (Relation* relation : std::span(block.relations).subspan(first, end - first)) {
    constexpr std::size_t cost_of_memory = 16;
    spend(relation->fields.size() * cost_of_memory);
    for (std::size_t i = 0; i < relation->fields.size(); ++i) {
      const bool invisible = relation->table != nullptr && relation->table->columns[i].invisible;
      if (!invisible && !relation->merged[i] && is_visible({relation, i})) columns.push_back({relation, i});
    }
  }
  return columns;
}

List<ColumnOf> Resolver::star_columns(const Block& block, const Expr& star) {
  List<ColumnOf> columns(&out_.arena);
  for (Relation* relation : block.relations) {
    if (!answers_to(*relation, star)) continue;
    for (std::size_t i = 0; i < relation->fields.size(); ++i) {
      const bool invisible = relation->table != nullptr && relation->table->columns[i].invisible;
      if (!invisible && is_visible({relation, i})) columns.push_back({relation, i});
    }
  }
  if (columns.empty()) {
    invalid(star.span.first, fmt::format("{} matches no column. Check the FROM clause.", syntax_.text_of(star.span)));
  }
  if (!star.table.empty()) return columns;

  // A join with USING puts its shared columns first, and a RIGHT JOIN with USING swaps its sides. On MySQL, so does any
  // RIGHT JOIN inside a join with USING.
  const auto shares_columns = [](const Join* join) { return join->natural || !join->using_columns.empty(); };
  for (const Join* join : block.select->joins) {
    const auto encloses = [&](const Join* other) {
      return shares_columns(other) && other->left <= join->left && other->end >= join->end;
    };
    const bool swaps_too = join->kind == Join::Kind::right && !shared_.policy.dialect().mariadb &&
                           std::ranges::any_of(block.select->joins, encloses);
    if (!shares_columns(join) && !swaps_too) continue;
    spend(columns.size() * (block.shared.size() + block.relations.size()));
    const auto among = [&](std::size_t first, std::size_t end) {
      return [relations = std::span(block.relations).subspan(first, end - first)](ColumnOf column) {
        return std::ranges::find(relations, column.relation) != relations.end();
      };
    };
    const auto first = std::ranges::find_if(columns, among(join->left, join->end));
    const auto end = std::find_if_not(first, columns.end(), among(join->left, join->end));
    if (join->kind == Join::Kind::right) std::stable_partition(first, end, among(join->right, join->end));
    std::stable_partition(first, end, [&](ColumnOf column) {
      return std::ranges::any_of(block.shared, [&](const SharedColumn& shared) {
        return shared.join == join && (shared.left == column || shared.right == column);
      });
    });
  }
  std::erase_if(columns, [](ColumnOf column) -> bool { return column.relation->merged[column.column]; });
  return columns;
}

Field& Resolver::field(ColumnOf column) {
  const Relation& relation = *column.relation;
  Field*& field = column.relation->fields[column.column];
  if (field != nullptr) return *field;
  field = &new_field(column.name());
  field->table = relation.table;
  field->column = &relation.table->columns[column.column];
  field->hidden = !shared_.policy.shows(relation.table->id, field->name);
  if (relation.shape == nullptr) return *field;
  // A view's column. With column-level grants the catalog has only some of them, so positions say nothing.
  const auto& defined = relation.shape->fields;
  if (defined.size() == relation.fields.size()) {
    feed(*field, *defined[column.column]);
  } else {
    for (const Field* each : defined) feed(*field, *each);
  }
  return *field;
}

}  // namespace sqlscout::sql
