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

/// Turns the values at the nodes, in place, into the coefficients of a bicubic B-spline. The border takes
/// the outermost ones. Needs two nodes along each axis; a line goes through two and a parabola through three.
void fit_spline(Grid& grid, Interpolation interpolation, const Context& context);

}  // namespace raytrace::model
