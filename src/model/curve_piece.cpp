#include "model/curve_piece.hpp"

#include <cmath>

#include "math/cubic.hpp"

namespace raytrace::model {

CurvePiece hermite(const HermiteEnd& left, const HermiteEnd& right) {
  const double run = right.x - left.x;
  const double chord = (right.value - left.value) / run;
  const double excess = (left.slope - chord) + (right.slope - chord);
  return {left.x, right.x, left.value, left.slope, (chord - left.slope - excess) / run, excess / (run * run)};
}

CurvePiece over(const CurvePiece& cubic, double left, double right) {
  const Horner<double> start = physics::depth_at(cubic, left);
  return {left, right, start.value, start.slope, start.bend / 2, cubic.c3};
}

CurvePiece difference(const CurvePiece& a, const CurvePiece& b) {
  const CurvePiece moved = over(b, a.left, a.right);
  return {a.left, a.right, a.c0 - moved.c0, a.c1 - moved.c1, a.c2 - moved.c2, a.c3 - moved.c3};
}

CurvePiece derivative(const CurvePiece& cubic) {
  return {cubic.left, cubic.right, cubic.c1, 2 * cubic.c2, 3 * cubic.c3, 0};
}

std::vector<double> turning_points(const CurvePiece& cubic) {
  const double run = cubic.right - cubic.left;
  const Extrema<double> extrema({cubic.c0, cubic.c1, cubic.c2, cubic.c3}, 0, run);
  std::vector<double> points = {cubic.left};
  for (const double u : {extrema.first, extrema.second}) {
    if (u > 0 && u < run) points.push_back(std::min(cubic.left + u, cubic.right));
  }
  points.push_back(cubic.right);
  return points;
}

Range range_of(const CurvePiece& cubic) {
  Range range;
  for (const double x : turning_points(cubic)) range.take(value_at(cubic, x));
  return range;
}

std::vector<double> crossings(const CurvePiece& cubic, double level) {
  // In shares of the run, since root_between's tolerance is for the unit interval.
  const double run = cubic.right - cubic.left;
  const Cubic<double> in_shares = {cubic.c0, cubic.c1 * run, cubic.c2 * run * run,
                                   cubic.c3 * run * run * run};
  std::vector<double> found;
  for_each_root(in_shares.below(level),
                [&](double share) { found.push_back(std::lerp(cubic.left, cubic.right, share)); });
  return found;
}

}  // namespace raytrace::model
