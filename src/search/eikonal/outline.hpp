#pragma once

#include <vector>

#include "search/eikonal/strata.hpp"

/// The corners of the convex parts of a cell, in cells. They run down the left side and up the right.
namespace raytrace::search {

using Outline = std::vector<Vec<double, 2>>;

/// Of what a formation has of one strip and one row; empty if that has no area. Outlines that share a corner
/// work it out from the same numbers, and so to the same bits.
Outline outline_of_part(const Strata& strata, int formation, int strip, int row);

/// Of a whole cell. Where the cell above or below is in parts, their corners on the shared side are added.
Outline outline_of_cell(const Strata& strata, const Vec<int, 2>& cell, bool parts_above, bool parts_below);

}  // namespace raytrace::search
