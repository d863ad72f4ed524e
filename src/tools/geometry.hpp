#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace sqlscout::tools {

// Appends a value in the server's own geometry format (an SRID, then WKB) as "SRID=4326;POINT(120.2 30.3)".
// It may stop early once it has written more than `most` bytes. False, with nothing written, if the value is malformed.
bool append_geometry(std::string& out, std::string_view stored, std::size_t most);

}  // namespace sqlscout::tools
