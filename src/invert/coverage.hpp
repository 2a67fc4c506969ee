#pragma once

#include "invert/linearisation.hpp"
#include "invert/unknown_limits.hpp"

namespace raytrace::invert {

/// Where the picks tell of the model.
struct Coverage {
  double unconstrained = 0;  ///< the share of the nodes in the ground that no ray passes
  model::Range x, y, z;      ///< hold all the others; in the model's coordinates
  double at_limit = 0;       ///< the share of those others that are at one of their limits
};

Coverage coverage_of(const survey::Survey& start, const Vector& unknowns, const UnknownLimits& limits,
                     const Linearisation& linearisation);

}  // namespace raytrace::invert
