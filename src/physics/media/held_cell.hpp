#pragma once

#include "math/brick.hpp"
#include "physics/media/lattice.hpp"

namespace raytrace::physics {

/// The polynomials of the cell that a ray is in, one for each field, held in registers until the ray leaves.
template <class N, int Fields = 1, int D = 2>
struct HeldCell {
  using Polynomial = std::conditional_t<D == 2, Patch<N>, Brick<N>>;

  Polynomial patches[Fields];
  Vec<N, D> centre;

  /// `load(cell, patches)` fetches a cell's polynomials.
  template <class L, class Load>
  RT_INLINE void take(const Lattice<L, D>& lattice, const Vec<N, D>& position, Load load) {
    const Vec<N, D> cell = cell_at(lattice, position);
    // A packet reads its centre back at once, and would wait for the stores of any patches before it.
    if constexpr (is_packet<N>) centre = centre_of(lattice, cell);
    load(cell, patches);
    if constexpr (!is_packet<N>) centre = centre_of(lattice, cell);
  }

  /// Keeping a cell only within its sure_reach makes the cell a function of the point alone, whatever shares
  /// the ray's packet.
  template <class L>
  RT_INLINE MaskOf<N> lanes_held(const Vec<N, D>& position, const Vec<L, D>& reach) const {
    const auto near = [](const N& offset, const L& most) RT_LAMBDA { return abs(offset) < N(most); };
    return on_all_axes(per_axis(near, position - centre, reach));
  }

  template <class L>
  RT_INLINE bool holds(const Vec<N, D>& position, const Vec<L, D>& reach) const {
    return all(lanes_held(position, reach));
  }

  template <class L>
  RT_INLINE Sample<N, D> sample(int field, const Vec<N, D>& position, const Vec<L, D>& per_spacing) {
    if constexpr (D == 2) {
      if constexpr (is_packet<N>) leave_in_memory(patches[field]);
      return evaluate(patches[field], position - centre);
    } else {
      if constexpr (is_packet<N>) {
        RT_UNROLL
        for (Patch<N>& plane : patches[field].planes) leave_in_memory(plane);
      }
      return evaluate(patches[field], position - centre, per_spacing);
    }
  }
};

}  // namespace raytrace::physics
