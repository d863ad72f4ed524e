// Diagnostics, on stderr only: stdout belongs to the protocol or to the answer. Any thread may log.
#pragma once

#include <string>
#include <string_view>

namespace sqlscout::log {

// "debug", "info", "warning", "error" or "off".
void set_level(const std::string& level);

void debug(std::string_view message);
void info(std::string_view message);
void warning(std::string_view message);
void error(std::string_view message);

}  // namespace sqlscout::log
