#pragma once

#include <cstdint>
#include <string>

namespace raytrace::result {

/// "1 shot" or "3 shots". Give the `plural` if it is not the noun with an s.
inline std::string counted(std::int64_t count, const std::string& noun, const std::string& plural = {}) {
  return std::to_string(count) + " " + (count == 1 ? noun : plural.empty() ? noun + "s" : plural);
}

}  // namespace raytrace::result
