#pragma once

#include <vector>

#include "db/client.hpp"
#include "db/result.hpp"

namespace sqlscout::db {

// Names and types from a result's metadata.
std::vector<ResultColumn> describe_columns(MYSQL_RES* result);

}  // namespace sqlscout::db
