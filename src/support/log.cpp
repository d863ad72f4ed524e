#include "support/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

namespace sqlscout::log {
namespace {

// Not spdlog's default logger, which writes to stdout.
spdlog::logger& logger() {
  static spdlog::logger instance("sqlscout", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  return instance;
}

}  // namespace

void set_level(const std::string& level) { logger().set_level(spdlog::level::from_str(level)); }

void debug(std::string_view message) { logger().log(spdlog::level::debug, message); }
void info(std::string_view message) { logger().log(spdlog::level::info, message); }
void warning(std::string_view message) { logger().log(spdlog::level::warn, message); }
void error(std::string_view message) { logger().log(spdlog::level::err, message); }

}  // namespace sqlscout::log
