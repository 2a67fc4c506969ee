#pragma once

#include <functional>
#include <vector>

#include "search/eikonal/facets.hpp"
#include "search/eikonal/polylines.hpp"

/// The convex parts into which tops cut a cell: outline.cpp in 2-D, and prisms.cpp in 3-D. Parts that share a
/// corner work it out from the same numbers, and so to the same bits.
namespace raytrace::search {

template <int D>
struct Part {
  std::vector<Vec<double, D>> corners;  ///< in cells
  std::vector<kernels::Face<D>> faces;
};

template <int D>
using TakePart = std::function<void(int formation, const Part<D>&)>;

/// Of a cell that no one formation covers.
void for_each_part(const Polylines& tops, const Vec<int, 2>& cell, const TakePart<2>& take);
void for_each_part(const Facets& tops, const Vec<int, 3>& cell, const TakePart<3>& take);

/// A whole cell. Where the cell above or below is in parts, their corners on the shared side are added.
Part<2> whole_square(const Polylines& tops, const Vec<int, 2>& cell, bool parts_above, bool parts_below);
/// In 3-D they have none but its own.
Part<3> whole_cube(const Vec<int, 3>& cell);

}  // namespace raytrace::search
