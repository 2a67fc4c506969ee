#include "base/memory.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>

namespace raytrace {

std::int64_t machine_memory() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

std::string size_text(std::int64_t bytes) {
  constexpr const char* units[] = {"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
  constexpr double rounds_to_four_digits = 999.5;
  auto amount = static_cast<double>(bytes);
  int unit = 0;
  for (; amount >= rounds_to_four_digits; ++unit) amount /= 1000;
  return fmt::format("{:.3g} {}", amount, units[unit]);
}

std::string memory_setting(double bytes) {
  constexpr double mebibyte = 1 << 20;
  return fmt::format("{:.0f}M", std::ceil(bytes / mebibyte));
}

}  // namespace raytrace
