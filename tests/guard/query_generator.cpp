#include "guard/query_generator.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace sqlscout::test {
namespace {

bool has_name_once(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::count(names, name) == 1;
}

// Fills each {} in turn. A braced list is evaluated in order and a call's arguments are not, so a seed gives the same
// queries with every compiler.
std::string filled(std::string text, std::initializer_list<std::string> parts) {
  for (const std::string& part : parts) text.replace(text.find("{}"), 2, part);
  return text;
}

}  // namespace

std::string QueryGenerator::next() {
  tables_ = {{"a", {"id", "k", "x", "password", "phone"}},
             {"b", {"id", "k", "y", "tenant"}},
             {"c", {"x", "y", "z", "phone"}},
             {"v", {"id", "y", "z"}},
             {"w", {"k", "x"}}};
  nestings_left_ = static_cast<int>(below(5));
  aliases_ = 0;
  const Rows rows = one_in(4) ? with_clause() : query(nullptr, 0);
  if (one_in(2)) return rows.text;
  const std::string key = one_in(2) ? pick(rows.columns) : std::to_string(1 + below(rows.columns.size()));
  return filled("{} ORDER BY {}{}", {rows.text, key, pick({"", " DESC"})});
}

QueryGenerator::Rows QueryGenerator::with_clause() {
  const bool recursive = one_in(4);
  const Rows body = query(nullptr, 2);
  const Rows cte{recursive ? "r" : pick({"r", "a", "b", "v"}), {pick({"id", "k", "password"}), pick({"x", "y"})}};
  const std::string step = filled(" UNION ALL SELECT {} + 1, {} FROM r WHERE {} BETWEEN 1 AND 2",
                                  {cte.columns[0], pick(cte.columns), cte.columns[0]});
  std::erase_if(tables_, [&](const Rows& each) { return each.text == cte.text; });
  tables_.insert(tables_.end(), 3, cte);
  // MySQL does not check a CTE that nothing reads, so an invalid one would pass for valid.
  Rows rows;
  do {
    rows = query(nullptr, 0);
  } while (!rows.text.contains("FROM " + cte.text + ' ') && !rows.text.contains("JOIN " + cte.text + ' '));
  rows.text =
      filled("WITH {}{} ({}) AS ({}{}) {}", {recursive ? "RECURSIVE " : "", cte.text, sqlscout::join(cte.columns, ", "),
                                             body.text, recursive ? step : "", rows.text});
  return rows;
}

QueryGenerator::Rows QueryGenerator::query(const Scope* outer, std::size_t width) {
  if (!one_in(5) || !may_nest()) return select(outer, width);
  if (width == 0) width = 1 + below(3);
  Rows rows = select(outer, width);
  rows.text +=
      filled(" {} {}", {pick({"UNION", "UNION ALL", "UNION ALL", "INTERSECT", "EXCEPT"}), select(outer, width).text});
  return rows;
}

// Takes the names of real columns, so that aliases shadow them.
std::string QueryGenerator::alias_for(Rows& rows) {
  std::string name = pick({"id", "k", "x", "y", "z", "password", "phone", "tenant", "n"});
  if (std::ranges::count(rows.columns, name) > 0) name += std::to_string(rows.columns.size());
  rows.columns.push_back(name);
  return name;
}

QueryGenerator::Rows QueryGenerator::select(const Scope* outer, std::size_t width) {
  Scope scope{.outer = outer};
  std::string from = from_clause(scope);
  if (one_in(2)) from += " WHERE " + condition(scope);
  if (one_in(5)) return grouped_select(scope, from, width);
  if (width == 0 && one_in(3)) {
    const Source& source = scope.sources[below(scope.sources.size())];
    const bool distinct_names =
        std::ranges::all_of(scope.bare, [&](auto& each) { return has_name_once(scope.bare, each); });
    if (distinct_names || aliases_ == std::ssize(scope.sources)) return {"SELECT * " + from, scope.bare};
    return {filled("SELECT {}.* {}", {source.alias, from}), source.columns};
  }
  Rows rows;
  Names items;
  bool windowed = false;
  for (std::size_t left = width == 0 ? 1 + below(3) : width; left > 0; --left) {
    const bool is_window = one_in(10);
    windowed |= is_window;
    const std::string item = is_window ? window(scope) : value(scope);
    const std::string name = item.substr(item.rfind('.') + 1);
    if (std::ranges::all_of(name, is_ascii_letter) && std::ranges::count(rows.columns, name) == 0 && one_in(2)) {
      rows.columns.push_back(name);
      items.push_back(item);
    } else {
      items.push_back(item + " AS " + alias_for(rows));
    }
  }
  rows.text = filled("SELECT {}{} {}", {one_in(8) ? "DISTINCT " : "", sqlscout::join(items, ", "), from});
  if (!windowed && one_in(8)) rows.text += filled(" HAVING {} > 1", {pick(rows.columns)});
  return rows;
}

QueryGenerator::Rows QueryGenerator::grouped_select(const Scope& scope, const std::string& from, std::size_t width) {
  const auto aggregate = [&] {
    if (one_in(4)) return std::string("COUNT(*)");
    return filled("{}{})", {pick({"COUNT(", "COUNT(DISTINCT ", "MAX(", "SUM("}), column(scope, false)});
  };
  Rows rows;
  const std::string key = column(scope, false);
  rows.text = filled("SELECT {} AS {}", {key, alias_for(rows)});
  while (rows.columns.size() < (width == 0 ? 2 : width))
    rows.text += filled(", {} AS {}", {aggregate(), alias_for(rows)});
  // By its alias as well as by itself: the alias may mean a column instead, and the key must still be grouped.
  rows.text += filled(" {} GROUP BY {}", {from, pick({"1", "1, " + key, "1, " + rows.columns[0]})});
  if (one_in(3)) rows.text += filled(" HAVING {} > 1", {one_in(2) ? aggregate() : pick(rows.columns)});
  return rows;
}

std::string QueryGenerator::from_clause(Scope& scope) {
  std::string text = "FROM " + table(scope);
  for (int joins = 0; joins < 2 && one_in(2); ++joins) text += join(scope);
  return text;
}

std::string QueryGenerator::table(Scope& scope) {
  std::string alias = fmt::format("t{}", ++aliases_);
  Rows rows = tables_[below(tables_.size())];
  if (one_in(4) && may_nest()) {
    const bool lateral = !mariadb_ && !scope.sources.empty() && one_in(2);
    rows = query(lateral ? &scope : nullptr, 0);
    rows.text = filled("{}({}) {}", {lateral ? "LATERAL " : "", rows.text, alias});
  } else if (scope.sources.empty() && one_in(2)) {
    alias = rows.text;
  } else {
    if (scope.sources.empty() && one_in(4)) alias = pick({"a", "b", "c"});
    rows.text += ' ' + alias;
  }
  scope.sources.push_back({alias, rows.columns});
  scope.bare.insert(scope.bare.end(), rows.columns.begin(), rows.columns.end());
  return rows.text;
}

std::string QueryGenerator::join(Scope& scope) {
  const Names left = scope.bare;
  const std::string right = table(scope);
  const std::string kind = pick({"JOIN", "JOIN", "LEFT JOIN", "RIGHT JOIN"});
  Names shared;
  std::ranges::copy_if(scope.sources.back().columns, std::back_inserter(shared),
                       [&](const std::string& name) { return has_name_once(left, name); });
  if (shared.empty() || one_in(2)) {
    return filled(" {} {} ON {}",
                  {kind, right, one_in(4) ? condition(scope) : filled("{} = {}", {column(scope), column(scope)})});
  }
  const bool natural = one_in(3);
  if (!natural) shared = {pick(shared)};
  for (const std::string& name : shared) scope.bare.erase(std::ranges::find(scope.bare, name));
  return natural ? filled(" NATURAL {} {}", {kind, right}) : filled(" {} {} USING ({})", {kind, right, shared[0]});
}

std::string QueryGenerator::column(const Scope& scope, bool may_be_outer) {
  if (may_be_outer && scope.outer != nullptr && one_in(3)) return column(*scope.outer);
  const Source& source = scope.sources[below(scope.sources.size())];
  const std::string name = pick(source.columns);
  return has_name_once(scope.bare, name) && !one_in(3) ? name : source.alias + '.' + name;
}

std::string QueryGenerator::value(const Scope& scope) {
  switch (below(12)) {
    case 0: return filled("{} + {}", {column(scope), pick({"1", "2"})});
    case 1: return filled("COALESCE({}, {})", {column(scope), column(scope)});
    case 2: return filled("CASE WHEN {} THEN {} ELSE 0 END", {condition(scope), column(scope)});
    case 3:
    case 4:
      if (may_nest()) {
        Scope inner{.outer = &scope};
        const std::string from = from_clause(inner);
        return filled("(SELECT MAX({}) {} WHERE {})", {column(inner, false), from, condition(inner)});
      }
      [[fallthrough]];
    default: return column(scope);
  }
}

// Rows that tie get the same value from each of these.
std::string QueryGenerator::window(const Scope& scope) {
  return filled(
      "{} OVER (PARTITION BY {} ORDER BY {})",
      {one_in(2) ? "RANK()" : filled("COUNT({})", {column(scope, false)}), column(scope, false), column(scope, false)});
}

std::string QueryGenerator::condition(const Scope& scope) {
  const std::size_t kind = below(8);
  if (kind < 2 && may_nest())
    return filled("{} {} ({})", {column(scope), pick({"IN", "NOT IN", "> ANY"}), query(&scope, 1).text});
  if (kind < 4 && may_nest()) return filled("{} ({})", {pick({"EXISTS", "NOT EXISTS"}), query(&scope, 0).text});
  if (kind == 4) return filled("({} {} {})", {condition(scope), pick({"AND", "OR"}), condition(scope)});
  if (kind == 5) return column(scope) + " IS NOT NULL";
  return filled("{} {} {}", {value(scope), pick({"=", "<=", ">", "<>"}), one_in(2) ? column(scope) : pick({"1", "2"})});
}

}  // namespace sqlscout::test
