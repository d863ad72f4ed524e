// What is known of a server's tables: plain values, loaded by db/ and never changed afterwards.
// A catalog is unfiltered; Policy decides what a caller sees of it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace sqlscout::sql {

// How one server reads SQL.
struct Dialect {
  bool mariadb = false;
  int version = 80400;             // 8.4.0; MariaDB 10.11.2 is 101102.
  bool folds_table_names = false;  // lower_case_table_names is not 0.
  bool only_full_group_by = true;

  bool operator==(const Dialect&) const = default;
};

struct TableName {
  std::string database;
  std::string name;

  auto operator<=>(const TableName&) const = default;
};

enum class TypeFamily : std::uint8_t { integer, decimal, text, enumeration, date, datetime, time, binary, other };

// In rising order.
enum class Protection : std::uint8_t {
  none,
  personal,  // Masked, but may be counted, and joined to other personal columns.
  secret,    // Masked.
};

struct Column {
  std::string name;
  std::string type;  // As COLUMN_TYPE has it: "int unsigned", "enum('a','b')".
  std::string comment;
  std::optional<std::string> default_value;  // As SQL: 'paid', 0, CURRENT_TIMESTAMP. Unset for none and for NULL.
  std::string generated_from;                // The expression of a generated column.
  bool nullable = true;
  bool auto_increment = false;
  bool invisible = false;                  // Left out of `*`.
  Protection shown_as = Protection::none;  // Set only in the copies that are shown to a caller.

  [[nodiscard]] TypeFamily family() const;
  // The labels of an ENUM or SET; empty for other types.
  [[nodiscard]] std::vector<std::string> labels() const;
};

struct Index {
  enum class Kind : std::uint8_t { primary, unique, plain, fulltext, spatial };

  std::string name;
  Kind kind = Kind::plain;
  std::vector<std::string> columns;  // An empty name stands for an expression.

  [[nodiscard]] bool is_unique() const { return kind == Kind::primary || kind == Kind::unique; }
};

struct ForeignKey {
  TableName from;
  std::vector<std::string> from_columns;
  TableName to;
  std::vector<std::string> to_columns;
};

struct Table {
  TableName id;  // Spelled as the server spells it.
  bool is_view = false;
  std::string comment;
  std::optional<std::uint64_t> rows;  // The server's estimate.
  std::vector<Column> columns;        // Those that the account may read, in their order.
  std::vector<Index> indexes;
  std::vector<ForeignKey> foreign_keys;  // From this table. Those that point here are found in the whole catalog.
  std::string view_definition;           // Empty when the account may not read it.
  std::string problem;                   // Why a view cannot be used, when it is broken.
  std::string refusal;  // Why the guard refuses a view. Set only in the copies that are shown to a caller.

  [[nodiscard]] const Column* find_column(std::string_view name) const;
};

// Some or all of a server's tables. Copies share the tables.
class Catalog {
 public:
  explicit Catalog(bool folds_table_names = false) : folds_table_names_(folds_table_names) {}

  // Replaces a table of the same name.
  void add(std::shared_ptr<const Table> table);
  [[nodiscard]] const Table* find(std::string_view database, std::string_view name) const;
  [[nodiscard]] const Table* find(const TableName& id) const { return find(id.database, id.name); }
  // In the order added.
  [[nodiscard]] std::span<const std::shared_ptr<const Table>> tables() const { return tables_; }

 private:
  [[nodiscard]] std::string key(std::string_view database, std::string_view name) const;

  bool folds_table_names_;
  std::vector<std::shared_ptr<const Table>> tables_;
  std::unordered_map<std::string, std::size_t> positions_;
};

}  // namespace sqlscout::sql
