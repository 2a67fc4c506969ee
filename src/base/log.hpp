#pragma once

#include <fmt/core.h>

#include <string_view>
#include <utility>

/// Messages to stderr. Only log.cpp includes spdlog, which is slow to compile.
namespace raytrace::log {

enum class Level { debug, info, warning, error };

void set_level(Level least);
bool shows(Level level);
void write(Level level, std::string_view message);

template <class... Args>
void debug(fmt::format_string<Args...> text, Args&&... args) {
  write(Level::debug, fmt::format(text, std::forward<Args>(args)...));
}

template <class... Args>
void info(fmt::format_string<Args...> text, Args&&... args) {
  write(Level::info, fmt::format(text, std::forward<Args>(args)...));
}

template <class... Args>
void warning(fmt::format_string<Args...> text, Args&&... args) {
  write(Level::warning, fmt::format(text, std::forward<Args>(args)...));
}

}  // namespace raytrace::log
