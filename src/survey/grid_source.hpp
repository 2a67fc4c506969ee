#pragma once

#include "formats/grid_file.hpp"
#include "model/cubic.hpp"
#include "survey/value.hpp"

/// Where the nodes of a gridded field come from. Their axes are in the survey's coordinates.
namespace raytrace::survey {

/// The keys of a field that has `file` or `formula`.
Section grid_section(const Value& field);

model::Grid read_grid_file(const Section& section, formats::Quantity quantity, LengthUnit units);

/// Samples at nodes that run from edge to edge, no further apart than `spacing`.
model::Grid read_formula(const Section& section, const model::Range& x, const model::Range& z);

}  // namespace raytrace::survey
