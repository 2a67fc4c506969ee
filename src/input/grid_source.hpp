#pragma once

#include "formats/grids/grid_file.hpp"
#include "input/value.hpp"
#include "math/vec.hpp"
#include "model/range.hpp"
#include "model/spline.hpp"

/// Where the nodes of a gridded field come from. Their axes are in the survey's coordinates.
namespace raytrace::input {

/// The keys of a field that has `file`, `values` or `formula`.
Section grid_section(const Value& field);

/// Whether a field brings its own nodes, in a file or an array.
inline bool has_nodes(const Value& field) { return field.has("file") || field.has("values"); }

/// The grid is a volume if the file's array is. For a surface, nodes that a file lacks or marks as null are
/// NaN.
formats::GridFile read_grid_file(const Section& section, formats::Quantity quantity, LengthUnit units);

/// Samples at nodes that run from edge to edge, no further apart than `spacing`.
model::Grid read_formula(const Section& section, const model::Range& x, const model::Range& z);
model::Grid read_formula(const Section& section, const model::Range& x, const model::Range& y,
                         const model::Range& z);

/// The same for a surface: depths in the survey's units, on a 2-D grid whose `z` axis holds y.
Section surface_section(const Value& surface);

model::Grid read_surface_formula(const Section& section, const model::Range& x, const model::Range& y);

/// One length, or {x: ..., z: ...}; in 3-D with y.
Vec<double, 2> read_spacings(const Value& value);
Vec<double, 3> read_spacings_3d(const Value& value);

model::Interpolation read_interpolation(const Section& section);

/// What multiplies the values of a file or an array, as -1 does tilts of the other sign.
double read_scale(const Section& section, formats::Quantity quantity);

}  // namespace raytrace::input
