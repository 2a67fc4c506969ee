#include <variant>

#include "kernels.hpp"
#include "kernels/eikonal/sweep.hpp"

namespace raytrace::cuda {
namespace {

/// A tile's level is the sum of its places along the axes, weighted by these. Where stencils reach across
/// corners, each axis must outweigh all that follow it.
template <class Law>
RT_INLINE Vec<int, Law::dimension> level_weights(const kernels::CutLattice<Law>& lattice) {
  constexpr int D = Law::dimension;
  Vec<int, D> weights;
  for (int axis = 0; axis < D; ++axis) weights[axis] = lattice.is_cut() ? 1 << (D - 1 - axis) : 1;
  return weights;
}

/// One thread for each source and each line of tiles along x, which meets a level at most once. A warp takes
/// one tile for neighbouring sources, so its loads coalesce. Cut cells take registers, and so threads, from a
/// lattice that has none.
template <class Law, bool IsCut>
__global__ void sweep_level(const __grid_constant__ kernels::LatticeSweep<Law> sweep, int level, int count) {
  constexpr int D = Law::dimension;
  const auto thread = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (thread >= count) return;
  const Vec<int, D> tiles = sweep.lattice.shape.tiles, weights = level_weights(sweep.lattice);
  Vec<int, D> place;
  int line = thread / sweep.paces.width;
  RT_UNROLL
  for (int axis = D - 1; axis > 0; --axis) {
    place[axis] = line % tiles[axis];
    line /= tiles[axis];
    level -= weights[axis] * place[axis];
  }
  place[0] = level / weights[0];
  if (level < 0 || level % weights[0] != 0 || place[0] >= tiles[0]) return;
  sweep.template sweep_tile<float, IsCut>(place, thread % sweep.paces.width);
}

}  // namespace

SweepKernel sweep_kernel(const kernels::Sweep& sweep) {
  const auto find = []<class Law>(const kernels::LatticeSweep<Law>& kernel) {
    const auto tiles = kernel.lattice.shape.tiles, weights = level_weights(kernel.lattice);
    int count = kernel.paces.width;
    for (int axis = 1; axis < Law::dimension; ++axis) count *= tiles[axis];
    const void* with_pieces = reinterpret_cast<const void*>(&sweep_level<Law, true>);
    const void* without = reinterpret_cast<const void*>(&sweep_level<Law, false>);
    return SweepKernel{kernel.lattice.is_cut() ? with_pieces : without, &kernel,
                       dot(weights, tiles) - sum_of(weights) + 1, count};
  };
  return std::visit(find, sweep.kernel);
}

}  // namespace raytrace::cuda
