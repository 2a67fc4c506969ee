#pragma once

#include "base/stop.hpp"
#include "search/eikonal/lattice_arrays.hpp"

namespace raytrace::search {

/// Lists the nodes of each tile as a plane front that moves diagonally would meet them, for each direction of
/// sweeping. A node then comes after those that it leans on, and a core can overlap the updates on one plane.
template <int D>
void order_visits(LatticeArrays<D>& lattice, const StopRequest& stop);

}  // namespace raytrace::search
