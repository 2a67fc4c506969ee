#pragma once

#include <vector>

#include "kernels/eikonal/paces.hpp"
#include "search/eikonal/lattice.hpp"

namespace raytrace::search {

/// No node that leans on a seed is farther from the source along any axis, in the solver's units.
inline constexpr double stirred_by_seeds = 5;

/// The paces of the nodes around a source, where the front is too curved for the lattice. Their `source` is
/// 0.
template <int D>
std::vector<kernels::Seed> seeds_around(const Lattice<D>& lattice, const Site<D>& source);

}  // namespace raytrace::search
