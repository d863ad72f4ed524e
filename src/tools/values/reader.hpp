// The profile's queries. Each is approved by the guard, and reads a bounded number of rows.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "db/source.hpp"
#include "tools/values/table_values.hpp"

namespace sqlscout::tools::values {

// Whether `read` worked. The profile is an extra, so what cannot be read is left out.
bool attempt(const std::function<void()>& read);

class Reader {
 public:
  Reader(db::Source& source, const sql::Policy& policy, Deadline deadline)
      : source_(source), policy_(policy), deadline_(std::move(deadline)) {}

  // An estimate of 0 rows may be a day old. This asks, in one query, which of such tables have a row after all.
  std::vector<bool> have_rows(std::span<const sql::Table* const> tables, const sql::Catalog& catalog);

  // From the first `most_rows` rows. It is provisional if the table has more.
  TableValues sample(const sql::TableName& id, std::size_t most_rows);
  // Completes the short lists of indexed columns, by stepping from each value to the next.
  void walk_indexes(TableValues& table);

  // The values of an indexed column that fit any of the LIKE patterns, a few for each.
  ColumnValues look_up(const sql::TableName& id, const std::string& column, std::span<const std::string> patterns);

 private:
  using Visit = std::function<void(std::span<const db::Cell>)>;

  // Against the tables as they are now, unless a catalog is given.
  void run(const std::string& text, const Visit& visit, const sql::Catalog* catalog = nullptr);
  void walk_index(const sql::TableName& id, ColumnValues& column);

  db::Source& source_;
  const sql::Policy& policy_;
  Deadline deadline_;
};

}  // namespace sqlscout::tools::values
