#include <type_traits>
#include <variant>

#include "kernels.hpp"
#include "kernels/eikonal/sweep.hpp"

namespace raytrace::cuda {
namespace {

/// A tile's level is the sum of its places along the axes, weighted by these. Where stencils reach across
/// corners, each axis must outweigh all that follow it.
template <int D>
RT_INLINE Vec<int, D> level_weights(const kernels::CutLattice<D>& lattice) {
  Vec<int, D> weights;
  for (int axis = 0; axis < D; ++axis) weights[axis] = lattice.is_cut() ? 1 << (D - 1 - axis) : 1;
  return weights;
}

template <class Front, bool IsCut>
using Crew = std::conditional_t<IsCut && Front::dimension == 3, kernels::Warp, kernels::Alone>;
static_assert(threads_a_block % kernels::Warp::size == 0);

/// One crew for each source and each line of tiles along x, which meets a level at most once. Where a crew is
/// a thread, a warp takes one tile for neighbouring sources, so its loads coalesce. The code for cut cells
/// would take registers, and so threads, from a lattice that has none.
template <class Front, bool IsCut>
__global__ void sweep_level(const __grid_constant__ kernels::LatticeSweep<Front> sweep, int level,
                            int count) {
  constexpr int D = Front::dimension;
  const auto thread = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (thread >= count) return;
  const Vec<int, D> tiles = sweep.lattice.shape.tiles, weights = level_weights(sweep.lattice);
  Vec<int, D> place;
  const int crew = thread / Crew<Front, IsCut>::size;
  int line = crew / sweep.paces.width;
  RT_UNROLL
  for (int axis = D - 1; axis > 0; --axis) {
    place[axis] = line % tiles[axis];
    line /= tiles[axis];
    level -= weights[axis] * place[axis];
  }
  place[0] = level / weights[0];
  if (level < 0 || level % weights[0] != 0 || place[0] >= tiles[0]) return;
  sweep.template sweep_tile<float, IsCut, Crew<Front, IsCut>>(place, crew % sweep.paces.width);
}

template <bool IsCut, class Front>
SweepKernel kernel_for(const kernels::LatticeSweep<Front>& sweep) {
  const auto tiles = sweep.lattice.shape.tiles, weights = level_weights(sweep.lattice);
  int count = Crew<Front, IsCut>::size * sweep.paces.width;
  for (int axis = 1; axis < Front::dimension; ++axis) count *= tiles[axis];
  return {reinterpret_cast<const void*>(&sweep_level<Front, IsCut>), &sweep,
          dot(weights, tiles) - sum_of(weights) + 1, count};
}

}  // namespace

SweepKernel sweep_kernel(const kernels::Sweep& sweep) {
  const auto find = [](const auto& kernel) {
    return kernel.lattice.is_cut() ? kernel_for<true>(kernel) : kernel_for<false>(kernel);
  };
  return std::visit(find, sweep.kernel);
}

}  // namespace raytrace::cuda
