#pragma once

#include "base/context.hpp"
#include "model/grid.hpp"

namespace raytrace::model {

/// Beyond this many standard deviations a node has less than 1e-7 of the weight of the nearest.
inline constexpr double smoothing_reach = 8;

enum class Smoothed { values, reciprocals };

/// Convolves with a Gaussian of standard deviation `sigma`, a length, with the edge values continuing
/// outward. Works in place, in a time that does not depend on `sigma`.
void smooth(Grid& grid, double sigma, Smoothed what, const Context& context);

/// The same for a surface, which past each edge is continued by its image through that edge. So a plane stays
/// as it is, and surfaces that are smoothed alike never cross.
void smooth_depths(Grid& depths, double sigma, const Context& context);

}  // namespace raytrace::model
