#pragma once

#include <cstddef>
#include <string_view>

#include "host/attachments/attachment.hpp"

namespace sqlscout::host {

// The visible sheets of an xlsx file, each as CSV under "# NAME". They share the budget, so a long sheet does not
// crowd out the rest.
Attachment read_workbook(std::string_view bytes, std::size_t max_bytes);

}  // namespace sqlscout::host
