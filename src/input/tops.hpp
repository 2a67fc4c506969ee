#pragma once

#include "base/units.hpp"
#include "input/value.hpp"
#include "model/model.hpp"

namespace raytrace::input {

/// A depth, nodes or a file of them, as a curve in the model's coordinates. Needs the model's extent.
model::Top read_top(const Value& value, const model::Model& model, LengthUnit units);

/// Cuts off whatever rises above the model's top edge.
void clip_to_top_edge(model::Model& model);

}  // namespace raytrace::input
