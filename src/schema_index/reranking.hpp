// Has the rerank endpoint, if one is set, reorder the best tables.
#pragma once

#include "schema_index/index.hpp"
#include "support/deadline.hpp"
#include "support/settings.hpp"

namespace sqlscout::schema_index {

std::size_t candidates_for_reranking(const SearchSettings& settings, std::size_t wanted);

// Leaves at most `wanted` hits. Returns a notice if the endpoint failed, and the order is then as it was.
std::string apply_reranking(const SearchSettings& settings, const std::string& question, std::vector<Hit>& hits,
                            std::size_t wanted, const Deadline& deadline);

}  // namespace sqlscout::schema_index
