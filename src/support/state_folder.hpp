// Where sqlscout keeps what is the user's alone: the audit log and conversations.
#pragma once

#include <string>

namespace sqlscout {

// Under XDG_STATE_HOME, or else ~/.local/state. It may not exist yet.
std::string state_folder();

// Those that are missing are made for their owner only. False, with errno set, if one cannot be.
bool make_private_folders(const std::string& folder);

}  // namespace sqlscout
