#pragma once

#include <array>

#include "base/context.hpp"
#include "model/surfaces.hpp"

namespace raytrace::model {

/// Takes (x, y, 1) to a map's coordinates, row by row. It may turn, mirror and scale.
using ToMap = std::array<double, 6>;

inline double determinant_of(const ToMap& m) { return m[0] * m[4] - m[1] * m[3]; }

/// Resamples depths that are on the map's axes over an area of x and y, about as finely, by their spline. A
/// node is NaN if it lies over `slack` beyond them, or next to one that is outside `usable`.
Grid depths_from_map(Grid on_map, const ToMap& to_map, const Area& area, const Range& usable, double slack,
                     const Context& context);

}  // namespace raytrace::model
