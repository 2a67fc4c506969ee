#pragma once

#include <span>

#include "base/context.hpp"
#include "model/model.hpp"
#include "model/node_grid.hpp"
#include "model/range.hpp"

namespace raytrace::model {

/// A smooth change to one formation: vp becomes vp exp(u), held within bounds.
struct Perturbation {
  NodeGrid nodes;
  std::span<const double> coefficients;  ///< of u, a B-spline
  Range bounds = {0, huge<double>};
};

/// Gives each layer of the formation a grid of the changed vp. Throws InputError if a grid is too large.
void perturb(Model& model, const Perturbation& perturbation, const Context& context);

}  // namespace raytrace::model
