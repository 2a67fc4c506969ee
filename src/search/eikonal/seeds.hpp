#pragma once

#include <vector>

#include "kernels/eikonal/paces.hpp"
#include "search/eikonal/lattice.hpp"

namespace raytrace::search {

/// The paces of the nodes around a source, where the front is too curved for the lattice. Their `source` is
/// 0.
std::vector<kernels::Seed> seeds_around(const Lattice& lattice, const Site& source);

}  // namespace raytrace::search
