#pragma once

#include <string_view>

namespace raytrace {

/// The unit of every length and velocity in a survey and its result.
enum class LengthUnit { m, km, ft };

constexpr double metres_in(LengthUnit unit) {
  return unit == LengthUnit::km ? 1000 : unit == LengthUnit::ft ? 0.3048 : 1;
}

constexpr std::string_view name_of(LengthUnit unit) {
  return unit == LengthUnit::km ? "km" : unit == LengthUnit::ft ? "ft" : "m";
}

}  // namespace raytrace
