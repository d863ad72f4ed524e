#pragma once

#include "sql/resolve/resolution.hpp"

namespace sqlscout::sql {

// EXPLAIN and SHOW CREATE TABLE come back in the server's words, which cannot be filtered. Refuses them where those
// words could name what is out of scope, or quote a value that the caller must not see.
void check_description(const Syntax& syntax, const Resolution& resolution, const Policy& policy, bool hides_values);

}  // namespace sqlscout::sql
