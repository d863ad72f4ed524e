// What a model provider's server says when it fails.
#pragma once

#include <string>
#include <string_view>

namespace sqlscout {

// The message in an error body, whichever of the providers' shapes it has.
std::string provider_error_text(std::string_view body);
// Some servers quote the key that they reject.
std::string without_key(std::string text, std::string_view key);

}  // namespace sqlscout
