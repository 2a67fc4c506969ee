#pragma once

#include <span>
#include <string_view>

/// What stands for no data in a table.
namespace raytrace::formats {

/// An empty cell, NA, null, ...
bool is_null_word(std::string_view cell);

/// NaN, or one of the marks that stand for no data: -999.25, -9999, -1e30, ...
bool is_null(double value);

/// Sets a horizon's null depths to NaN. `written` has the same rows as the file spells them.
///
/// A real depth or elevation may be -999 or less. So such a number is null only if it is one of the usual
/// marks or lies above `top_edge`, and the horizon jumps to get there.
void blank_null_depths(std::span<double> depths, std::span<const double> written, double top_edge);

}  // namespace raytrace::formats
