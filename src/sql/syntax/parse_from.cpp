#include <ranges>
#include <utility>

#include "sql/syntax/parser.hpp"
#include "support/text.hpp"

namespace sqlscout::sql {

void Parser::table_list(Select& select) {
  do {
    joined_tables(select);
  } while (accept(","));
}

// Joins group to the left, except that a late condition belongs to the last join without one:
// a LEFT JOIN b JOIN c ON x ON y means a LEFT JOIN (b JOIN c ON x) ON y.
void Parser::joined_tables(Select& select) {
  const std::size_t left = select.from.size();
  List<Join*> waiting(&syntax_.arena);
  table_factor(select);
  while (Join* join = join_operator()) {
    join->left = left;
    join->right = select.from.size();
    table_factor(select);
    join->end = select.from.size();
    join->span.end = at_;
    select.joins.push_back(join);
    if (!join->natural && !join_condition(*join)) waiting.push_back(join);
    while (!waiting.empty() && join_condition(*waiting.back())) {
      Join* const outer = waiting.back();
      waiting.pop_back();
      const auto position = std::ranges::find(select.joins, outer);
      for (Join* inner : std::ranges::subrange(position + 1, select.joins.end())) {
        inner->left = std::max(inner->left, outer->right);
      }
      outer->end = select.from.size();
      std::rotate(position, position + 1, select.joins.end());
    }
  }
}

Join* Parser::join_operator() {
  if (at("FULL") && at_any({"OUTER", "JOIN"}, 1)) {
    reject("MySQL has no FULL JOIN. Write a LEFT JOIN, then UNION ALL with the rows that only the right side has.");
  }
  if (!at_any({"JOIN", "INNER", "LEFT", "RIGHT", "CROSS", "NATURAL", "STRAIGHT_JOIN"})) return nullptr;
  auto& join = syntax_.arena.make<Join>();
  join.span.first = at_;
  if (accept("STRAIGHT_JOIN")) return &join;
  join.natural = accept("NATURAL");
  if (at_any({"LEFT", "RIGHT"})) {
    join.kind = at("LEFT") ? Join::Kind::left : Join::Kind::right;
    ++at_;
    accept("OUTER");
  } else if (accept("CROSS")) {
    join.kind = Join::Kind::cross;
  } else {
    accept("INNER");
  }
  expect("JOIN");
  return &join;
}

bool Parser::join_condition(Join& join) {
  if (accept("ON")) {
    join.on = expression();
  } else if (accept("USING")) {
    names_in_parentheses(join.using_columns);
  } else {
    return false;
  }
  return true;
}

void Parser::table_factor(Select& select) {
  Depth depth(*this);
  depth.descend();
  if (at("(") && !at_query(1)) {
    ++at_;
    table_list(select);
    expect(")");
    return;
  }
  if (accept_pair("{", "OJ")) {
    joined_tables(select);
    expect("}");
    return;
  }
  if (select.from.size() == max_joined_tables) {
    refuse(fmt::format("one FROM clause may hold at most {} tables. Split the query.", max_joined_tables));
  }
  auto& source = syntax_.arena.make<TableSource>();
  source.lateral = at("(", 1) && accept("LATERAL");
  if (at("(")) {
    source.kind = TableSource::Kind::derived;
    source.query = query_in_parentheses();
    table_alias(source);
    if (at("(")) names_in_parentheses(source.columns);
  } else if (accept_pair("JSON_TABLE", "(")) {
    source.kind = TableSource::Kind::json_table;
    source.lateral = true;
    source.arguments.push_back(expression());
    expect(",");
    literal();
    json_table_columns(source);
    expect(")");
    table_alias(source);
  } else {
    table_name(source);
    row_selectors(source);
    table_alias(source);
    index_hints(source);
  }
  select.from.push_back(&source);
}

void Parser::table_name(TableSource& source) {
  source.name_span.first = at_;
  source.name = name("a table");
  if (accept(".")) source.database = std::exchange(source.name, name("a table"));
  source.name_span.end = at_;
  if (source.database.empty()) {
    for (const Cte* cte : visible_ctes_ | std::views::reverse) {
      if (cte->name == source.name) {
        source.cte = cte;
        return;
      }
      if (source.cte_in_another_case == nullptr && equal_ignoring_case(cte->name, source.name)) {
        source.cte_in_another_case = cte;
      }
    }
  }
  TableName table{std::string(source.database.empty() ? default_database_ : source.database), std::string(source.name)};
  if (table.database.empty() || std::ranges::find(syntax_.tables, table) != syntax_.tables.end()) return;
  if (syntax_.tables.size() == max_named_tables) refuse(fmt::format("the limit is {} tables.", max_named_tables));
  syntax_.tables.push_back(std::move(table));
}

void Parser::table_alias(TableSource& source) {
  // The servers would take FULL for an alias and run an inner join.
  const bool full_join = at("FULL") && at_any({"OUTER", "JOIN"}, 1);
  if (accept("AS") || (at_alias() && !full_join)) {
    source.alias = name("an alias");
  } else if (source.kind != TableSource::Kind::named) {
    reject("a derived table needs an alias. Add one after its closing parenthesis: (...) AS t.");
  }
}

void Parser::row_selectors(TableSource& source) {
  source.selector_span.first = at_;
  if (accept("PARTITION")) {
    List<std::string_view> partitions(&syntax_.arena);
    names_in_parentheses(partitions);
  }
  if (accept_pair("FOR", "SYSTEM_TIME") && !accept("ALL")) {
    const auto point_in_time = [&] {
      if (at("TRANSACTION") || (at("TIMESTAMP") && !at("(", 1))) ++at_;
      source.arguments.push_back(arithmetic());
    };
    if (!accept_pair("AS", "OF")) {
      expect_any({"BETWEEN", "FROM"});
      point_in_time();
      expect_any({"AND", "TO"});
    }
    point_in_time();
  }
  source.selector_span.end = at_;
}

void Parser::index_hints(TableSource& source) {
  source.hint_span.first = at_;
  while (at_any({"INDEX", "KEY"}, 1) && accept_any({"USE", "FORCE", "IGNORE"})) {
    ++at_;
    if (accept("FOR") && !accept_pair("ORDER", "BY") && !accept_pair("GROUP", "BY")) expect("JOIN");
    expect("(");
    while (!accept(")")) {
      source.hinted_indexes.push_back(accept("PRIMARY") ? "PRIMARY" : name("an index"));
      if (!at(")")) expect(",");
    }
  }
  source.hint_span.end = at_;
}

void Parser::json_table_columns(TableSource& source) {
  Depth depth(*this);
  depth.descend();
  expect("COLUMNS");
  expect("(");
  do {
    if (accept_pair("NESTED", "PATH") || (peek(1).kind == TokenKind::string && accept("NESTED"))) {
      literal();
      json_table_columns(source);
      continue;
    }
    if (source.columns.size() == max_columns) refuse(fmt::format("the limit is {} columns.", max_columns));
    source.columns.push_back(name("a column"));
    if (accept_pair("FOR", "ORDINALITY")) continue;
    data_type();
    accept("EXISTS");
    expect("PATH");
    literal();
    json_fallbacks();
  } while (accept(","));
  expect(")");
}

}  // namespace sqlscout::sql
