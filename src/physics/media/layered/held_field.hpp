#pragma once

#include "physics/media/field.hpp"
#include "physics/media/held_cell.hpp"

namespace raytrace::physics {

/// A field of the block that a ray is in, ready to evaluate. Each lane may have another.
template <class N>
struct HeldField {
  using T = ScalarOf<N>;

  HeldCell<N> cell;
  Lattice<N, 2> lattice;
  Wedge<N> wedge;
  Vec<N, 2> reach;
  N scale;
  N bspline;  ///< 1 where cells are stored as B-spline coefficients

  RT_INLINE HeldField() {}  // NOLINT(modernize-use-equals-default): leaves the lanes unset

  RT_INLINE HeldField(const Field<T>& field, const Vec<T, 2>& position)
      : lattice(field.lattice),
        wedge(field.wedge),
        reach(sure_reach(field.lattice)),
        scale(field.scale),
        bspline(field.storage == Storage::patches ? 0 : 1) {
    take_cell(field, position);
  }

  RT_INLINE bool holds(const Vec<N, 2>& position) const { return cell.holds(position, reach); }

  RT_INLINE void take_cell(const Field<T>& field, const Vec<T, 2>& position) {
    cell.take(lattice, position, [&](const Vec<T, 2>& index, Patch<T>* patch) {
      read_cell(field, index, *patch);
      convert_bsplines(*patch);
    });
  }

  /// For a packet; `field_of(lane)` is that lane's field.
  template <class FieldOf>
  RT_OUTLINE void take_cells(FieldOf field_of, const Vec<N, 2>& position) {
    cell.take(lattice, position, [&](const Vec<N, 2>& index, Patch<N>* patch) {
      alignas(16) Patch<T> stored[lanes_of<N>];
      for (int i = 0; i < lanes_of<N>; ++i) read_cell(field_of(i), lane(index, i), stored[i]);
      load_lanes(*patch, [&](int i) { return stored + i; });
      convert_bsplines(*patch);
    });
  }

  RT_INLINE Sample<N, 2> sample(const Vec<N, 2>& position, bool has_wedge) {
    Sample<N, 2> result = cell.sample(0, position, lattice.per_spacing);
    if (has_wedge) add_wedge(wedge, position.x - lattice.origin.x, position.z, result);
    return scaled(result, scale);
  }

  RT_INLINE Sample<N, 2> constant() const { return {cell.patches[0].c[0] * scale, {}, {}}; }

 private:
  RT_INLINE void convert_bsplines(Patch<N>& patch) const {
    const MaskOf<N> raw = bspline > N(0);
    if (!any(raw)) return;
    Patch<N> powers = patch;
    bspline_to_powers(powers, lattice.per_spacing);
    RT_UNROLL
    for (int i = 0; i < 16; ++i) patch.c[i] = select(raw, powers.c[i], patch.c[i]);
  }
};

}  // namespace raytrace::physics
