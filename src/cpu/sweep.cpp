// The eikonal solver's loop for one instruction set. As in engine.cpp, all here is inlined or local.

#include "cpu/sweep.hpp"

#include <variant>

#include "cpu/lanes.hpp"

namespace raytrace::cpu {
namespace {

/// Takes the sweep by value, as the compiler could not otherwise tell that no store changes it.
template <class N, class Law>
RT_OUTLINE void sweep_tiles(const kernels::LatticeSweep<Law> sweep, int first_source,
                            const StopRequest& stop) {
  constexpr int D = Law::dimension;
  const Vec<int, D> tiles = sweep.lattice.shape.tiles;
  for (Vec<int, D> place = {}; place[0] < tiles[0] && !stop.made();) {
    sweep.template sweep_tile<N>(place, first_source);
    int axis = D - 1;
    while (++place[axis] == tiles[axis] && axis > 0) place[axis--] = 0;
  }
}

}  // namespace

template <>
RT_OUTLINE void sweep_with<Instructions::RAYTRACE_INSTRUCTIONS>(const kernels::Sweep& sweep,
                                                                const StopRequest& stop) {
  const auto sweep_sources = [&](const auto& kernel) {
    if (kernel.paces.width == Lanes<float>::count) return sweep_tiles<Lanes<float>>(kernel, 0, stop);
    for (int source = 0; source < kernel.paces.width; ++source) sweep_tiles<float>(kernel, source, stop);
  };
  std::visit(sweep_sources, sweep.kernel);
}

}  // namespace raytrace::cpu
