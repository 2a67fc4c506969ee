#pragma once

#include <vector>

#include "model/grid.hpp"
#include "model/range.hpp"

/// Rays need a continuous gradient, so a profile becomes the B-spline of a grid much finer than its rows.
/// That is the same line between the rows, and rounds each corner over a few nodes.
namespace raytrace::model {

/// Linear between its rows, and level beyond them. Depths never fall.
struct Polyline {
  std::vector<double> z, values;

  double at(double depth) const;
  double mean(double top, double bottom) const;
};

/// The nodes of that grid over a span of depths. `y` has none in 2-D.
Grid profile_nodes(const Polyline& line, const Axis& x, const Axis& y, const Range& span);

}  // namespace raytrace::model
