#pragma once

#include <cstdint>

#include "base/context.hpp"
#include "model/grid.hpp"

namespace raytrace::model {

enum class Interpolation {
  spline,   ///< the not-a-knot spline through the nodes
  bspline,  ///< the B-spline with the nodes as coefficients, continued linearly at the edges
};

/// Nodes over which a spline forgets its ends: their influence falls by 0.268 a node, to 2e-14.
inline constexpr std::int64_t spline_reach = 24;

/// Turns the values at the nodes, in place, into the coefficients of a cubic B-spline. The border takes
/// the outermost ones. Needs two nodes along each axis; a line goes through two and a parabola through three.
void fit_spline(Grid& grid, Interpolation interpolation, const Context& context);

/// At a node a cubic B-spline weighs its coefficients 1 : 4 : 1 along each axis.
inline double spline_at_node(const Grid& coefficients, std::int64_t ix, std::int64_t iy, std::int64_t iz) {
  const std::int64_t stride = coefficients.stride();
  return std::visit(
      [&](const auto& all) {
        const auto down = [&](std::int64_t i) { return 4.0 * all[i] + all[i - 1] + all[i + 1]; };
        const auto sheet = [&](std::int64_t i) {
          return (4 * down(i) + down(i - stride) + down(i + stride)) / 36;
        };
        const std::int64_t i = coefficients.index(ix, iy, iz), next = coefficients.x_stride();
        return coefficients.is_volume() ? (4 * sheet(i) + sheet(i - next) + sheet(i + next)) / 6 : sheet(i);
      },
      coefficients.values);
}

inline double spline_at_node(const Grid& coefficients, std::int64_t ix, std::int64_t iz) {
  return spline_at_node(coefficients, ix, 0, iz);
}

}  // namespace raytrace::model
