#pragma once

#include "kernels/eikonal/backtrack.hpp"
#include "search/eikonal/lattice.hpp"

namespace raytrace::search {

/// The slowness with which a least-time path leaves its source. The path's own first leg is only a cell long
/// and points as coarsely, so the ray's bending and Snell's law refine it.
Vec<double, 2> take_off(const Lattice& lattice, const Site& source, kernels::Trail<2> trail);

/// A station on an interface is in one formation, and its path may start in another, with this slowness. As
/// for rays, the slowness at the station is the one on its own side, unless that is past the critical angle.
Vec<double, 2> leaving(const Lattice& lattice, const Site& site, int formation,
                       const Vec<double, 2>& slowness);

}  // namespace raytrace::search
