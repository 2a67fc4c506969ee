#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>

namespace raytrace::io {

/// Bytes to three digits, in decimal units: "17.2 GB".
inline std::string size_text(std::int64_t bytes) {
  constexpr const char* units[] = {"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
  auto amount = static_cast<double>(bytes);
  int unit = 0;
  for (; amount >= 999.5; ++unit) amount /= 1000;
  return fmt::format("{:.3g} {}", amount, units[unit]);
}

}  // namespace raytrace::io
