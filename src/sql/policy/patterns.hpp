// The name patterns of the settings. `*` stands for any characters, a leading `!` negates, and letter case is ignored.
// Each test has a twin that writes it as SQL, for narrowing information_schema.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sql/catalog.hpp"

namespace sqlscout::sql {

// "orders" or "shop.orders".
class TablePattern {
 public:
  explicit TablePattern(std::string_view text);

  [[nodiscard]] bool negated() const { return negated_; }
  [[nodiscard]] bool matches(const TableName& table) const;
  [[nodiscard]] std::string as_sql(std::string_view database, std::string_view table) const;

 private:
  bool negated_;
  std::string pattern_;
};

// "orders.total", "shop.orders.total", or "total" for any table's.
class ColumnPattern {
 public:
  explicit ColumnPattern(std::string_view text);

  [[nodiscard]] bool negated() const { return table_.negated(); }
  [[nodiscard]] const TablePattern& table() const { return table_; }
  [[nodiscard]] bool matches(const TableName& table, std::string_view column) const;
  [[nodiscard]] std::string as_sql(std::string_view database, std::string_view table, std::string_view column) const;

 private:
  TablePattern table_;
  std::string column_;
};

// matches_pattern as SQL, comparing bytes.
std::string pattern_as_sql(std::string_view pattern, std::string_view expression);

}  // namespace sqlscout::sql
