#pragma once

#include <string_view>

#include "formats/grids/grid_file.hpp"

/// Checks of a grid's values for signs that it was misread.
namespace raytrace::formats {

/// Refuses a median that no earth material has. If the survey itself states `units`, it only draws a
/// warning, unless nothing at all could have it.
void check_median(const model::Grid& grid, const GridRequest& request, std::string_view read_as);

/// Whether a mere list of values is far smoother with its two counts swapped.
bool smoother_transposed(const model::Grid& grid, bool depth_fastest);

}  // namespace raytrace::formats
