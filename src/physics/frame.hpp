#pragma once

#include "math/number.hpp"

namespace raytrace::physics {

/// Flattening sends a sphere's centre to infinite depth, so the model ends at this share of the radius.
/// physics/media/layered/core.hpp takes rays through the rest.
inline constexpr double core_share = 1e-3;

/// Maps the survey's coordinates to the model's, in which rays are traced. Those start at the top left
/// corner, so that float32 loses nothing at map coordinates. A spherical earth is flattened exactly:
/// depth R ln(R / r), velocity v R / r (Aki and Richards, box 9.2).
struct Frame {
  double x0 = 0;      ///< the survey's x at the left edge
  double z0 = 0;      ///< the survey's z at the top edge
  double radius = 0;  ///< of the earth at z = 0; 0 for a flat one
  double y0 = 0;      ///< the survey's y at the front edge of a 3-D model

  RT_INLINE double model_y(double y) const { return y - y0; }
  RT_INLINE double survey_y(double y) const { return y + y0; }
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

  /// Its mean along a straight line between two depths.
  RT_INLINE double mean_shrink(double z, double other_z) const {
    if (radius == 0) return 1;
    const double half = (other_z - z) / (2 * radius);
    return shrink((z + other_z) / 2) * (half == 0 ? 1 : std::sinh(half) / half);
  }

  /// The square root of a ray tube's area per solid angle, from its two widths in the model, `offset` from
  /// the shot and at model depth z. On a sphere the width out of the plane goes as sin(offset / R).
  RT_INLINE double spreading(double in_plane, double out_of_plane, double offset, double z) const {
    const double arc = radius == 0 ? 0 : offset / radius;
    return shrink(z) * sqrt(abs(in_plane * out_of_plane * (arc == 0 ? 1 : std::sin(arc) / arc)));
  }
  /// The caustics that a ray passes on the axis through the shot and its antipode.
  RT_INLINE int axial_caustics(double offset) const {
    return radius == 0 ? 0 : static_cast<int>(abs(offset) / (pi * radius));
  }
};

}  // namespace raytrace::physics
