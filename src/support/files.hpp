#pragma once

#include <string>

namespace sqlscout {

// A UTF-8 file's text, without the byte-order mark that Windows adds. Fails with the path and the reason.
std::string read_text_file(const std::string& path);

}  // namespace sqlscout
