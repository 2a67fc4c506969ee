#pragma once

#include <string_view>

namespace raytrace::formats {

/// What the values of a grid or column measure. `q` is the quality factor.
enum class Quantity { vp, vs, density, q };

/// As the survey's key spells it.
inline std::string_view name_of(Quantity quantity) {
  constexpr std::string_view names[] = {"vp", "vs", "density", "q"};
  return names[static_cast<int>(quantity)];
}

}  // namespace raytrace::formats
