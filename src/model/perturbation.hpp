#pragma once

#include <span>

#include "base/context.hpp"
#include "model/curve_piece.hpp"
#include "model/model.hpp"
#include "model/node_grid.hpp"

namespace raytrace::model {

/// A smooth change to one formation: vp becomes vp exp(u), held within bounds.
struct Perturbation {
  NodeGrid nodes;
  std::span<const double> coefficients;  ///< of u, a B-spline
  Range bounds = {0, huge<double>};
};

/// A box that holds a formation; empty if that has no thickness anywhere. In 2-D its y is from 0 to 0.
Vec<Range, 3> bounding_box(const Model& model, int formation);

/// Gives each layer of the formation a grid of the changed vp. Throws InputError if a grid is too large.
void perturb(Model& model, const Perturbation& perturbation, const Context& context);

}  // namespace raytrace::model
