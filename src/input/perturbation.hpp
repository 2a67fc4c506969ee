#pragma once

#include <span>

#include "input/earth.hpp"
#include "model/node_grid.hpp"

/// `model.perturbation`: smooth changes to vp, which is how a survey holds the outcome of an inversion.
namespace raytrace::input {

/// [least, greatest] of vp.
model::Range read_bounds(const Value& value);

/// Of the nodes of a perturbation; `huge` along y in 2-D.
Vec<double, 3> read_node_spacings(const Value& value, const model::Model& model);

/// Applies each of a list in turn. Leaves the scales to read_model, and perhaps the picture.
void read_perturbations(const Value& value, Earth& earth);

/// The list's item that gives a survey these coefficients.
Node perturbation_item(const survey::Survey& survey, const model::NodeGrid& nodes,
                       std::span<const double> coefficients);

}  // namespace raytrace::input
