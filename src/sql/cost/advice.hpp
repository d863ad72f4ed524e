#pragma once

#include <string>

#include "sql/analyse/join_graph.hpp"

namespace sqlscout::sql {

// Says why a table is dear to read, and what would help: a join condition, an index that it has, or one that it lacks.
std::string advice_on_reading(const JoinGraph& graph, Relation& relation, const Policy& policy);

}  // namespace sqlscout::sql
