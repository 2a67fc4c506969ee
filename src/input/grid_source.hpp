#pragma once

#include "formats/grids/grid_file.hpp"
#include "input/value.hpp"
#include "model/curve_piece.hpp"

/// Where the nodes of a gridded field come from. Their axes are in the survey's coordinates.
namespace raytrace::input {

/// The keys of a field that has `file`, `values` or `formula`.
Section grid_section(const Value& field);

/// Whether a field brings its own nodes, in a file or an array.
inline bool has_nodes(const Value& field) { return field.has("file") || field.has("values"); }

model::Grid read_grid(const Section& section, formats::Quantity quantity, LengthUnit units);

/// Samples at nodes that run from edge to edge, no further apart than `spacing`.
model::Grid read_formula(const Section& section, const model::Range& x, const model::Range& z);

/// One length, or {x: ..., z: ...}.
Vec<double, 2> read_spacings(const Value& value);

}  // namespace raytrace::input
