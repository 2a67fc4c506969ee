#pragma once

#include <optional>

#include "model/grid.hpp"
#include "model/region.hpp"
#include "model/region3d.hpp"

/// Readying a grid's nodes for a layer. The grid's axes are in the model's coordinates.
namespace raytrace::model {

/// No velocity, density or quality factor lies outside this; the markers that files use for "no data" do.
inline constexpr Range usable_values = {1e-12, 1e12};

/// Keeps the given nodes, without a second copy of a large grid.
void crop(Grid& grid, const Indices& columns, const Indices& rows, const Indices& along_y = {});

/// The first node in the region whose value is outside `usable`, or NaN.
std::optional<Spot> first_unusable(const Grid& grid, const Region& region, const Range& usable);
std::optional<Spot> first_unusable(const Grid& grid, const Region3d& region, const Range& usable);

/// Gives each node whose value is outside `usable` that of the nearest good node in its column, or else
/// of the nearest column with one. False if there is no good node.
bool replace_unusable(Grid& grid, const Range& usable);

/// Sets to zero what is less than `share` of the largest value.
void clear_small_values(Grid& grid, double share);

}  // namespace raytrace::model
