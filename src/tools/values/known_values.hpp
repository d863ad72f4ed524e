// What one source's short text columns hold, so that a model writes literals as they are stored. Any thread may call
// it. It reads only through the guard, and keeps what it read in memory, for the one policy that it was read under.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sql/catalog.hpp"

namespace sqlscout::sql {
class Policy;
}

namespace sqlscout::tools {

class Context;

struct ValueMatch {
  sql::TableName table;
  std::string column;
  std::string value;  // As stored.
  // 1 for a distinctive value that is named whole. Under 0.5 for one word of a value, or a word of the schema's own.
  double strength = 0;
};

class KnownValues {
 public:
  KnownValues();
  ~KnownValues();

  // The values that the question names, strongest first. It reads the first few `candidates` at once if they are not
  // known yet, and has the rest of `catalog` read in the background. Trouble with the database only means fewer
  // matches.
  std::vector<ValueMatch> match(std::string_view question, std::span<const sql::TableName> candidates,
                                const std::shared_ptr<const sql::Catalog>& catalog, Context& context);
  [[nodiscard]] bool is_building() const;

  // The rest send no query.
  // Comment lines to follow the table's DDL: each short list, and of a long one only what is among `matches`.
  [[nodiscard]] std::string ddl_lines(const sql::Table& table, const sql::Policy& policy,
                                      std::span<const ValueMatch> matches = {}) const;
  // All of a column's values, if they are known and fresh and none of them equals `literal`.
  [[nodiscard]] std::optional<std::vector<std::string>> instead_of(std::string_view literal, const sql::Table& table,
                                                                   const sql::Column& column,
                                                                   const sql::Policy& policy) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace sqlscout::tools
