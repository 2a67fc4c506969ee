#pragma once

#include <string_view>

namespace raytrace::formats {

/// What the values of a grid or column measure. `q` is the quality factor, and `depth` that of a surface.
enum class Quantity { vp, vs, density, q, depth };

/// As the survey's key spells it.
inline std::string_view name_of(Quantity quantity) {
  constexpr std::string_view names[] = {"vp", "vs", "density", "q", "depth"};
  return names[static_cast<int>(quantity)];
}

}  // namespace raytrace::formats
