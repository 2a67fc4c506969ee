#pragma once

#include "input/value.hpp"
#include "model/model.hpp"
#include "model/range.hpp"
#include "model/region.hpp"

namespace raytrace::input {

/// SEG-Y headers may round a map's coordinates to whole metres or feet.
inline constexpr double map_rounding = 1;

/// Reads the model's `x`, `y` or `z`. It defaults to `whole`, unless that is empty.
model::Range read_span(const Section& section, std::string_view axis, const model::Range& whole = {});

/// The same, where it must crop the `whole` that a file gives.
model::Range read_crop(const Section& section, std::string_view axis, const model::Range& whole);

/// Sets the model's frame and size. `radius` is 0 for a flat earth.
void set_extent(model::Model& model, const model::Range& x, const model::Range& z, double radius = 0);
/// Makes a flat model 3-D.
void set_breadth(model::Model& model, const model::Range& y);

/// Refuses `earth: spherical`, for the models that cannot have it.
void require_flat_earth(const Section& section);

/// Whether `outer` holds `inner`, allowing for coordinates that went through float32.
bool covers(const model::Range& outer, const model::Range& inner);

/// "x = 10, z = 20", with y in 3-D, in the survey's coordinates.
std::string position_of(const model::Model& model, const model::Spot& spot);

}  // namespace raytrace::input
