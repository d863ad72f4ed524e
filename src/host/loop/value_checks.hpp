// Queries that show what a filtered column really holds.
#pragma once

#include <string>
#include <vector>

#include "host/loop/briefing.hpp"

namespace sqlscout::host {

// When the query found nothing, one for each column that it compares with a string. Otherwise only for ranges over
// text, where a wrong format still finds rows. Three at most.
std::vector<std::string> value_checks_for(const QueryResult& result, const Briefing& briefing);

// The reply to one of them, in brief. Empty if it failed.
std::string values_in(const ToolReply& reply);

}  // namespace sqlscout::host
