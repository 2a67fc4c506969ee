#pragma once

#include "kernels/eikonal/backtrack.hpp"
#include "search/eikonal/lattice.hpp"

namespace raytrace::search {

/// The slowness with which a least-time path leaves its source. The path's own first leg is only a cell long
/// and points as coarsely, so the ray's bending and Snell's law refine it.
template <int D>
Vec<double, D> take_off(const Lattice<D>& lattice, const Site<D>& source, kernels::Trail<D> trail);

/// A station on an interface is in one formation, and its path may start in another, with this slowness. As
/// for rays, the slowness at the station is the one on its own side, unless that is past the critical angle.
template <int D>
Vec<double, D> leaving(const Lattice<D>& lattice, const Site<D>& site, int formation,
                       const Vec<double, D>& slowness);

}  // namespace raytrace::search
