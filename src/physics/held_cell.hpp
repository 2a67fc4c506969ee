#pragma once

#include "math/number.hpp"
#include "math/patch.hpp"
#include "physics/field.hpp"

namespace raytrace::physics {

/// How far from a cell's centre a point is certainly in that cell by cell_at, for all its rounding. Keeping
/// a cell only that far makes the cell a function of the point alone, whatever shares the ray's packet.
template <class T>
RT_INLINE T sure_reach(T spacing, T last_cell) {
  return spacing * (T(0.5) - 3 * epsilon<T> * (last_cell + 2));
}

/// The polynomial of the cell that a ray is in, held in registers until the ray leaves.
template <class N>
struct HeldCell {
  Patch<N> patch;
  N centre_x, centre_z;

  /// `load(cell, patch)` fetches a cell's polynomial.
  template <class L, class Load>
  RT_INLINE void take(const Lattice<L>& lattice, const N& x, const N& z, Load load) {
    const Cell<N> cell = cell_at(lattice, x, z);
    load(cell, patch);
    centre_x = lattice.x0 + cell.column * lattice.dx;
    centre_z = lattice.z0 + cell.row * lattice.dz;
  }

  template <class L>
  RT_INLINE bool holds(const N& x, const N& z, const L& reach_x, const L& reach_z) const {
    return all(both(abs(x - centre_x) < N(reach_x), abs(z - centre_z) < N(reach_z)));
  }

  RT_INLINE Sample<N> at(const N& x, const N& z) {
    if constexpr (lanes_of < N >> 1) leave_in_memory(patch);
    return evaluate(patch, x - centre_x, z - centre_z);
  }
};

}  // namespace raytrace::physics
