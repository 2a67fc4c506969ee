#pragma once

#include <string>
#include <string_view>

#include "formats/grids/grid_file.hpp"

/// Checks of a grid's values for signs that it was misread.
namespace raytrace::formats {

/// Why no earth material has this median, which is in the survey's units; empty if some has.
std::string median_fault(double median, Quantity quantity, LengthUnit survey_units, std::string_view read_as);

/// Refuses a median that no earth material has. If the survey itself states `units`, it only draws a
/// warning, unless nothing at all could have it. `encoded`: the format takes `dtype` and `endian`.
void check_median(const model::Grid& grid, const GridRequest& request, std::string_view read_as,
                  bool encoded);

/// An order of indices in which a mere list of values is far smoother than as it was read; or empty.
std::string smoother_order(const model::Grid& grid, const std::string& as_read);

}  // namespace raytrace::formats
