#include "model/cubic.hpp"

#include <cmath>

namespace raytrace::model {

Cubic hermite(const HermiteEnd& left, const HermiteEnd& right) {
  const double run = right.x - left.x;
  const double chord = (right.value - left.value) / run;
  const double excess = (left.slope - chord) + (right.slope - chord);
  return {left.x, right.x, left.value, left.slope, (chord - left.slope - excess) / run, excess / (run * run)};
}

Cubic over(const Cubic& cubic, double left, double right) {
  const Horner<double> start = physics::depth_at(cubic, left);
  return {left, right, start.value, start.slope, start.bend / 2, cubic.c3};
}

Cubic difference(const Cubic& a, const Cubic& b) {
  const Cubic moved = over(b, a.left, a.right);
  return {a.left, a.right, a.c0 - moved.c0, a.c1 - moved.c1, a.c2 - moved.c2, a.c3 - moved.c3};
}

Cubic derivative(const Cubic& cubic) {
  return {cubic.left, cubic.right, cubic.c1, 2 * cubic.c2, 3 * cubic.c3, 0};
}

std::vector<double> turning_points(const Cubic& cubic) {
  std::vector<double> points = {cubic.left, cubic.right};
  const double discriminant = cubic.c2 * cubic.c2 - 3 * cubic.c3 * cubic.c1;
  if (discriminant >= 0) {
    // The form without cancellation. A root that does not exist comes out infinite or NaN.
    const double q = -(cubic.c2 + std::copysign(std::sqrt(discriminant), cubic.c2));
    for (const double u : {q / (3 * cubic.c3), cubic.c1 / q}) {
      if (u > 0 && cubic.left + u < cubic.right) points.push_back(cubic.left + u);
    }
  }
  std::sort(points.begin(), points.end());
  return points;
}

Range range_of(const Cubic& cubic) {
  Range range;
  for (const double x : turning_points(cubic)) range.take(value_at(cubic, x));
  return range;
}

std::vector<double> crossings(const Cubic& cubic, double level) {
  const auto above = [&](double x) { return value_at(cubic, x) > level; };
  const std::vector<double> points = turning_points(cubic);
  std::vector<double> found;
  for (std::size_t i = 1; i < points.size(); ++i) {
    Range bracket = {points[i - 1], points[i]};
    const bool starts_above = above(bracket.low);
    if (starts_above == above(bracket.high)) continue;
    for (int halving = 0; halving < std::numeric_limits<double>::digits; ++halving) {
      (above(bracket.middle()) == starts_above ? bracket.low : bracket.high) = bracket.middle();
    }
    found.push_back(bracket.middle());
  }
  return found;
}

}  // namespace raytrace::model
