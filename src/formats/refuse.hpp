#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <utility>

#include "formats/key_error.hpp"

namespace raytrace::formats {

/// The most bytes that a message shows of a path or formula, and of a list of names to choose from.
inline constexpr std::size_t long_excerpt = 200;
inline constexpr std::size_t list_excerpt = 400;

/// What the two below share, so that it is compiled once. A `line` of 0 is left out.
[[noreturn]] void throw_refusal(const char* key, const std::filesystem::path& file, std::int64_t line,
                                std::string_view message);

/// Throws "FILE: message", to be mended at the survey's `key`.
template <class... Args>
[[noreturn]] void refuse(const char* key, const std::filesystem::path& file, fmt::format_string<Args...> text,
                         Args&&... args) {
  throw_refusal(key, file, 0, fmt::format(text, std::forward<Args>(args)...));
}

/// Throws "FILE:LINE: message", to be mended in the file.
template <class... Args>
[[noreturn]] void refuse_line(const std::filesystem::path& file, std::int64_t line,
                              fmt::format_string<Args...> text, Args&&... args) {
  throw_refusal("file", file, line, fmt::format(text, std::forward<Args>(args)...));
}

}  // namespace raytrace::formats
