#pragma once

#include "model/model.hpp"

namespace raytrace::model {

/// Makes two tops one wherever their nodes are, in 3-D. Past the tip of a wedge a spline rings for ten cells,
/// which would leave slivers of the layer there, each with critical angles of its own. The tops must be on
/// one lattice, or one of them a plane.
void weld_touching_tops(Model& model);

}  // namespace raytrace::model
