#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <filesystem>
#include <utility>

#include "formats/key_error.hpp"

namespace raytrace::formats {

/// The most bytes that a message shows of a path or formula, and of a list of names to choose from.
inline constexpr std::size_t long_excerpt = 200;
inline constexpr std::size_t list_excerpt = 400;

/// Throws "FILE: message", to be mended at the survey's `key`.
template <class... Args>
[[noreturn]] void refuse(const char* key, const std::filesystem::path& file, fmt::format_string<Args...> text,
                         Args&&... args) {
  throw KeyError(key, file.string() + ": " + fmt::format(text, std::forward<Args>(args)...));
}

/// Throws "FILE:LINE: message", to be mended in the file.
template <class... Args>
[[noreturn]] void refuse_line(const std::filesystem::path& file, std::int64_t line,
                              fmt::format_string<Args...> text, Args&&... args) {
  throw KeyError(
      "file", fmt::format("{}:{}: ", file.string(), line) + fmt::format(text, std::forward<Args>(args)...));
}

}  // namespace raytrace::formats
