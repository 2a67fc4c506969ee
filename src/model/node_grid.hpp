#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "model/grid.hpp"

namespace raytrace::model {

/// The cubic B-splines that are not zero at a place on an axis. Their weights add up to 1.
struct SplineWeights {
  std::array<std::int64_t, 4> nodes;
  std::array<double, 4> weights;
};

/// Those along y in 2-D.
inline constexpr SplineWeights no_axis = {{0, 0, 0, 0}, {1, 0, 0, 0}};

/// The coefficients continue linearly past the outer nodes, and the spline keeps its end values beyond them.
inline SplineWeights spline_weights(const Axis& axis, double position) {
  const auto last = static_cast<double>(axis.count - 1);
  const double at = std::clamp((position - axis.origin) / axis.spacing, 0.0, last);
  const std::int64_t cell = std::min(static_cast<std::int64_t>(at), axis.count - 2);
  const double u = at - static_cast<double>(cell), v = 1 - u;
  const auto outer = [](double s) { return s * s * s * (1.0 / 6); };
  const auto inner = [](double s) { return 2.0 / 3 - s * s * (1 - s / 2); };
  std::array<double, 4> w = {outer(v), inner(u), inner(v), outer(u)};
  if (cell == 0) w = {0, w[1] + 2 * w[0], w[2] - w[0], w[3]};
  if (cell == axis.count - 2) w = {w[0], w[1] - w[3], w[2] + 2 * w[3], 0};
  return {{std::max<std::int64_t>(cell - 1, 0), cell, cell + 1, std::min(cell + 2, axis.count - 1)}, w};
}

/// The nodes of a cubic B-spline over one formation, in the model's coordinates, numbered with depth fastest
/// and x slowest. There are at least two along each axis.
struct NodeGrid {
  int formation = 0;
  Axis x, z;
  Axis y = {};  ///< has no nodes in 2-D

  /// The columns at one x.
  std::int64_t across() const { return std::max<std::int64_t>(y.count, 1); }
  std::int64_t size() const { return x.count * across() * z.count; }
};

}  // namespace raytrace::model
