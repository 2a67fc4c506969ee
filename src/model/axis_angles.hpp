#pragma once

#include <optional>

#include "model/model.hpp"
#include "model/region.hpp"

/// Grids of the symmetry axis's angles, in degrees. An angle may jump where the axis does not, and smoothing
/// or a spline would then swing the axis round between two nodes.
namespace raytrace::model {

/// Takes whole periods off a jump of more than three quarters of one, as from 359 to 1.
double unwrapped(double angle, double before, double period);
void unwrap(Grid& angles, double period);

Range range_of(const Grid& angles);

/// The node that differs most from the one before it along an axis, with that difference.
Spot greatest_jump(const Grid& angles);

/// Whether its values at the nodes of a grid lose nothing of it.
bool is_resolved_by(const Volume& field, const Grid& nodes);

/// Turns azimuths, and the tilts at their nodes, into the angles of physics::Anisotropy::about_y, and returns
/// the tilts. None, with the azimuths as they were, if the axis comes near y, or those angles jump more.
std::optional<Grid> measure_about_y(Grid& azimuths, const Volume& tilt);

}  // namespace raytrace::model
