// The eikonal solver's loop for one instruction set. As in engine.cpp, all here is inlined or local.

#include "cpu/sweep.hpp"

#include <variant>

#include "cpu/lanes.hpp"
#include "cpu/tile_packet.hpp"

namespace raytrace::cpu {
namespace {

/// Takes the sweep by value, as the compiler could not otherwise tell that no store changes it.
template <class N, class Front>
RT_OUTLINE void sweep_tiles(const kernels::LatticeSweep<Front> sweep, int first_source,
                            const StopRequest& stop) {
  constexpr int D = Front::dimension;
  const Vec<int, D> tiles = sweep.lattice.shape.tiles;
  for (Vec<int, D> place = {}; place[0] < tiles[0] && !stop.made();) {
    sweep.template sweep_tile<N>(place, first_source);
    int axis = D - 1;
    while (++place[axis] == tiles[axis] && axis > 0) place[axis--] = 0;
  }
}

/// The tiles whose places add up to one level do not lean on each other. A few sheets of them at a time fill
/// the lanes, and still stay in the cache from one level to the next.
template <class Front>
RT_OUTLINE void sweep_levels(const kernels::LatticeSweep<Front>& sweep, const StopRequest& stop) {
  constexpr int most_sheets = 8;
  const Vec<int, 3> tiles = sweep.lattice.shape.tiles;
  TilePacket<Front> packet(sweep);
  for (int first = 0; first < tiles.x; first += most_sheets) {
    const int sheets = min(most_sheets, tiles.x - first);
    for (int level = 0; level < sheets + tiles.y + tiles.z - 2 && !stop.made(); ++level) {
      for (int sheet = 0; sheet < sheets; ++sheet) {
        const int rest = level - sheet;
        for (int z = max(rest - tiles.y + 1, 0); z <= min(rest, tiles.z - 1); ++z)
          packet.offer({first + sheet, rest - z, z});
      }
      packet.flush();
    }
  }
}

}  // namespace

template <>
RT_OUTLINE void sweep_with<Instructions::RAYTRACE_INSTRUCTIONS>(const kernels::Sweep& sweep,
                                                                const StopRequest& stop) {
  const auto sweep_sources = [&]<class Front>(const kernels::LatticeSweep<Front>& kernel) {
    if constexpr (Front::dimension == 3) {
      if (kernel.paces.width == 1 && !kernel.lattice.is_cut()) return sweep_levels(kernel, stop);
    }
    if (kernel.paces.width == Lanes<float>::count) return sweep_tiles<Lanes<float>>(kernel, 0, stop);
    for (int source = 0; source < kernel.paces.width; ++source) sweep_tiles<float>(kernel, source, stop);
  };
  std::visit(sweep_sources, sweep.kernel);
}

}  // namespace raytrace::cpu
