// Random reads of oracle.sql. Most are valid, and each has one right set of rows.
#pragma once

#include <random>
#include <string>
#include <vector>

namespace sqlscout::test {

class QueryGenerator {
 public:
  QueryGenerator(unsigned seed, bool mariadb) : random_(seed), mariadb_(mariadb) {}

  std::string next();

 private:
  using Names = std::vector<std::string>;
  // A piece of SQL, and the columns that it gives.
  struct Rows {
    std::string text;
    Names columns;
  };
  struct Source {
    std::string alias;
    Names columns;
  };
  struct Scope {
    std::vector<Source> sources;
    Names bare;  // What an unqualified name can mean. One that is here twice is ambiguous.
    const Scope* outer = nullptr;
  };

  // A `width` of 0 leaves it open.
  Rows query(const Scope* outer, std::size_t width);
  Rows with_clause();
  Rows select(const Scope* outer, std::size_t width);
  Rows grouped_select(const Scope& scope, const std::string& from, std::size_t width);
  std::string from_clause(Scope& scope);
  std::string table(Scope& scope);
  std::string join(Scope& scope);
  std::string column(const Scope& scope, bool may_be_outer = true);
  std::string value(const Scope& scope);
  std::string window(const Scope& scope);
  std::string condition(const Scope& scope);
  std::string alias_for(Rows& rows);

  // The standard's distributions differ between libraries, and a seed must not.
  std::size_t below(std::size_t end) { return random_() % end; }
  bool one_in(std::size_t odds) { return below(odds) == 0; }
  std::string pick(const Names& choices) { return choices[below(choices.size())]; }
  bool may_nest() {
    if (nestings_left_ == 0) return false;
    --nestings_left_;
    return true;
  }

  std::mt19937 random_;
  bool mariadb_;
  int nestings_left_ = 0;
  int aliases_ = 0;
  std::vector<Rows> tables_;
};

}  // namespace sqlscout::test
