// Tables saved as text, with commas, semicolons, tabs or bars between their cells.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "host/attachments/excerpt.hpp"

namespace sqlscout::host {

// Nothing if the quotes do not follow CSV's rules, so that the cells could only be guessed.
std::optional<Excerpt> read_delimited(std::string_view text, std::size_t max_bytes);

}  // namespace sqlscout::host
