#pragma once

#include "base/context.hpp"
#include "model/surfaces.hpp"
#include "model/to_map.hpp"

namespace raytrace::model {

/// Resamples depths that are on the map's axes over an area of x and y, about as finely, by their spline. A
/// node is NaN if it lies over `slack` beyond them, or next to one that is outside `usable`.
Grid depths_from_map(Grid on_map, const ToMap& to_map, const Area& area, const Range& usable, double slack,
                     const Context& context);

}  // namespace raytrace::model
