#pragma once

#include <stop_token>
#include <string>
#include <string_view>

namespace sqlscout::schema_index {

// As 32 bytes.
std::string sha256(std::string_view bytes);
// In hexadecimal, as sha256sum prints it.
std::string sha256_of_file(const std::string& path, const std::stop_token& stop);

}  // namespace sqlscout::schema_index
