#pragma once

#include "math/number.hpp"

namespace raytrace::physics {

/// Maps the survey's coordinates to the model's, in which rays are traced. Those start at the top left
/// corner, so that float32 loses nothing at map coordinates. A spherical earth is flattened exactly:
/// depth R ln(R / r), velocity v R / r (Aki and Richards, box 9.2).
struct Frame {
  double x0 = 0;      ///< the survey's x at the left edge
  double z0 = 0;      ///< the survey's z at the top edge
  double radius = 0;  ///< of the earth at z = 0; 0 for a flat one

  RT_INLINE double model_x(double x) const { return x - x0; }
  RT_INLINE double survey_x(double x) const { return x + x0; }
  RT_INLINE double model_z(double z) const {
    return radius == 0 ? z - z0 : radius * std::log((radius - z0) / (radius - z));
  }
  RT_INLINE double survey_z(double z) const {
    return radius == 0 ? z + z0 : z0 - (radius - z0) * std::expm1(-z / radius);
  }
  /// True length per model length at model depth z: r / R. Velocities scale with it, slownesses against.
  RT_INLINE double shrink(double z) const {
    return radius == 0 ? 1 : (1 - z0 / radius) * std::exp(-z / radius);
  }
};

}  // namespace raytrace::physics
