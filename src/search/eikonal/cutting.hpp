#pragma once

#include "base/context.hpp"
#include "search/eikonal/lattice_arrays.hpp"
#include "search/eikonal/strata.hpp"
#include "search/eikonal/wave_speed.hpp"

namespace raytrace::search {

/// Samples the model at the plain nodes, and cuts the cells around the others into pieces. The air and, for
/// S, fluids get none. The order of visits is left empty.
template <int D>
LatticeArrays<D> cut_lattice(const Context& context, const kernels::LatticeShape<D>& shape,
                             const Strata<D>& strata, const WaveSpeed<D>& speed);

}  // namespace raytrace::search
