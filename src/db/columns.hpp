#pragma once

#include <array>
#include <vector>

#include "db/client.hpp"
#include "db/result.hpp"

namespace sqlscout::db {

// Names and types from a result's metadata.
std::vector<ResultColumn> describe_columns(MYSQL_RES* result);

// For some expressions, such as COALESCE(flag), both servers announce a BIT and then send decimal digits.
// This turns those into bytes, so that a BIT always reads the same way.
class BitColumns {
 public:
  explicit BitColumns(MYSQL_RES* result);
  // Changed cells point into this object until the next call.
  void repair(std::span<Cell> cells);

 private:
  struct Column {
    std::size_t position = 0;
    std::size_t bits = 0;
    bool computed = false;  // Only MariaDB says so.
    std::array<char, 8> bytes{};
  };
  std::vector<Column> columns_;
};

}  // namespace sqlscout::db
