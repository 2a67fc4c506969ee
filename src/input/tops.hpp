#pragma once

#include "base/units.hpp"
#include "input/value.hpp"
#include "model/pinch_outs.hpp"

namespace raytrace::input {

/// A top or a reflector as it is written, in the survey's coordinates.
struct TopNodes {
  std::vector<double> x, z;  ///< x rises strictly
  model::Shape shape;
  double smooth;
  Value source;  ///< what to blame for the nodes
};

/// Listed, or from a file. Nulls between a file's depths are refused, with `gap_remedy` as the advice.
TopNodes read_top_nodes(const Value& value, const model::Model& model, LengthUnit units,
                        std::string_view gap_remedy);

/// The `smooth` of a top, a reflector or a rayinvr model; 0 if there is none.
double read_boundary_smoothing(const Section& section, const model::Model& model);

/// A depth, nodes or a file of them, as a curve in the model's coordinates. Needs the model's extent.
model::SmoothedTop read_top(const Value& value, const model::Model& model, LengthUnit units);

/// Cuts off whatever rises above the model's top edge.
void clip_to_top_edge(model::Model& model);

}  // namespace raytrace::input
