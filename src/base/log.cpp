#include "base/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <memory>

namespace raytrace::log {
namespace {

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made("raytrace", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern("%v");
    return made;
  }();
  return instance;
}

spdlog::level::level_enum translate(Level level) {
  constexpr spdlog::level::level_enum levels[] = {spdlog::level::debug, spdlog::level::info,
                                                  spdlog::level::warn, spdlog::level::err};
  return levels[static_cast<int>(level)];
}

}  // namespace

void set_level(Level least) { logger().set_level(translate(least)); }

bool shows(Level level) { return logger().should_log(translate(level)); }

// Errors carry no prefix: they start with file:line, which editors follow.
void write(Level level, std::string_view message) {
  logger().log(translate(level), "{}{}", level == Level::warning ? "warning: " : "", message);
}

}  // namespace raytrace::log
