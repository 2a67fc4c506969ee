#pragma once

#include <cmath>

#include "math/vec.hpp"

namespace raytrace::search {

/// The direction in which an arc of a ray starts: an angle in the plane, and a unit vector in space.
///
/// - `of_arc` is that of the arc over a chord, in rock of this velocity and gradient.
/// - `turn_to_end_as` is the small turn at the end of the arc over a chord that would give it a direction.
template <int D>
struct ArcStart;

template <>
struct ArcStart<2> {
  using Vector = Vec<double, 2>;
  double radians;  ///< from straight down

  static ArcStart of_arc(const Vector& chord, const Vector& gradient, double velocity) {
    return {radians_of(chord) + std::atan(cross(gradient, chord) / (2 * velocity))};
  }
  double turn_to_end_as(const Vector& chord, const Vector& wanted) const {
    return std::remainder(radians_of(wanted) - (2 * radians_of(chord) - radians), 2 * pi);
  }
  static double size_of(double turn) { return std::abs(turn); }
  ArcStart turned(double turn) const { return {radians + turn}; }
  Vector direction() const { return {std::sin(radians), std::cos(radians)}; }

 private:
  static double radians_of(const Vector& direction) { return std::atan2(direction.x, direction.z); }
};

template <>
struct ArcStart<3> {
  using Vector = Vec<double, 3>;
  Vector unit;

  static ArcStart of_arc(const Vector& chord, const Vector& gradient, double velocity) {
    const Vector along = normalised(chord);
    return {normalised(along + (norm(chord) / (2 * velocity)) * (gradient - dot(gradient, along) * along))};
  }
  /// The turn lies across the ray, and is carried back along the arc to its start.
  Vector turn_to_end_as(const Vector& chord, const Vector& wanted) const {
    const Vector along = normalised(chord), end = (2 * dot(unit, along)) * along - unit;
    const Vector across = wanted - dot(wanted, end) * end;
    if (squared_norm(across) == 0) return {};
    const Vector turn = std::atan2(norm(across), dot(wanted, end)) * normalised(across);
    return turn - (dot(turn, unit) / (1 + dot(end, unit))) * (end + unit);
  }
  static double size_of(const Vector& turn) { return norm(turn); }
  ArcStart turned(const Vector& turn) const {
    const double radians = norm(turn);
    return {radians > 0 ? std::cos(radians) * unit + (std::sin(radians) / radians) * turn : unit};
  }
  Vector direction() const { return unit; }
};

}  // namespace raytrace::search
