#pragma once

#include "math/patch.hpp"
#include "physics/media/lattice.hpp"

namespace raytrace::physics {

/// The polynomials of the cell that a ray is in, one for each field, held in registers until the ray leaves.
template <class N, int Fields = 1>
struct HeldCell {
  Patch<N> patches[Fields];
  Vec<N, 2> centre;

  /// `load(cell, patches)` fetches a cell's polynomials.
  template <class L, class Load>
  RT_INLINE void take(const Lattice<L, 2>& lattice, const Vec<N, 2>& position, Load load) {
    const Vec<N, 2> cell = cell_at(lattice, position);
    // A packet reads its centre back at once, and would wait for the stores of any patches before it.
    if constexpr (is_packet<N>) centre = centre_of(lattice, cell);
    load(cell, patches);
    if constexpr (!is_packet<N>) centre = centre_of(lattice, cell);
  }

  /// Keeping a cell only within its sure_reach makes the cell a function of the point alone, whatever shares
  /// the ray's packet.
  template <class L>
  RT_INLINE bool holds(const Vec<N, 2>& position, const Vec<L, 2>& reach) const {
    const auto near = [](const N& offset, const L& most) RT_LAMBDA { return abs(offset) < N(most); };
    return all(on_all_axes(per_axis(near, position - centre, reach)));
  }

  RT_INLINE Sample<N, 2> sample(int field, const Vec<N, 2>& position) {
    if constexpr (is_packet<N>) leave_in_memory(patches[field]);
    return evaluate(patches[field], position - centre);
  }
};

}  // namespace raytrace::physics
