// Adds to a notes folder what a conversation found out. Each entry is a file of its own, so that neither two
// processes nor two git branches can clash. Both return its path; saving the same again changes nothing.
#pragma once

#include <string>
#include <string_view>

namespace sqlscout {

std::string save_question(const std::string& folder, std::string_view question, std::string_view sql);
std::string save_correction(const std::string& folder, std::string_view correction);

}  // namespace sqlscout
