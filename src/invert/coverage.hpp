#pragma once

#include "invert/linearisation.hpp"

namespace raytrace::invert {

/// Where the picks tell of the model.
struct Coverage {
  double unconstrained = 0;  ///< the share of the nodes in the ground that no ray passes
  model::Range x, z;         ///< hold all the others; in the model's coordinates
};

Coverage coverage_of(const survey::Survey& start, const Vector& unknowns, const Linearisation& linearisation);

}  // namespace raytrace::invert
