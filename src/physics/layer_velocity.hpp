#pragma once

#include "physics/field.hpp"
#include "physics/held_cell.hpp"

namespace raytrace::physics {

/// The velocity field of the block that a ray is in, ready to evaluate. Each lane may have another.
template <class N>
struct LayerVelocity {
  using T = ScalarOf<N>;

  HeldCell<N> held;
  Lattice<N> lattice;
  Wedge<N> wedge;
  N reach_x, reach_z, scale;
  N bspline;  ///< 1 where cells are stored as B-spline coefficients

  RT_INLINE LayerVelocity() {}  // NOLINT(modernize-use-equals-default): leaves the lanes unset

  RT_INLINE LayerVelocity(const Field<T>& field, T x, T z)
      : lattice(field.lattice),
        wedge(field.wedge),
        reach_x(sure_reach(lattice.dx, lattice.last_x)),
        reach_z(sure_reach(lattice.dz, lattice.last_z)),
        scale(field.scale),
        bspline(field.storage == Storage::patches ? 0 : 1) {
    take_cell([&](int) -> const Field<T>& { return field; }, x, z);
  }

  /// `field_of(lane)` is that lane's field.
  template <class FieldOf>
  RT_INLINE void take_cell(FieldOf field_of, const N& x, const N& z) {
    held.take(lattice, x, z, [&](const Cell<N>& cell, Patch<N>& patch) {
      if constexpr (lanes_of<N> == 1) {
        read_cell(field_of(0), cell, patch);
      } else {
        alignas(16) Patch<T> stored[lanes_of<N>];
        for (int i = 0; i < lanes_of<N>; ++i)
          read_cell(field_of(i), {lane(cell.column, i), lane(cell.row, i)}, stored[i]);
        load_lanes(patch, [&](int i) { return stored + i; });
      }
      const MaskOf<N> raw = bspline > N(0);
      if (!any(raw)) return;
      Patch<N> powers = patch;
      bspline_to_powers(powers, lattice.per_dx, lattice.per_dz);
      RT_UNROLL
      for (int i = 0; i < 16; ++i) patch.c[i] = select(raw, powers.c[i], patch.c[i]);
    });
  }

  RT_INLINE bool holds(const N& x, const N& z) const { return held.holds(x, z, reach_x, reach_z); }

  RT_INLINE Sample<N> at(const N& x, const N& z, bool has_wedge) {
    Sample<N> v = held.at(x, z);
    if (has_wedge) add_wedge(wedge, x - lattice.x0, z, v);
    return scaled(v, scale);
  }
};

}  // namespace raytrace::physics
