#pragma once

#include "physics/media/held_cell.hpp"
#include "physics/media/volume.hpp"

namespace raytrace::physics {

/// A field of the layer that a ray is in, ready to evaluate. Each lane may have another.
template <class N>
struct HeldVolume {
  using T = ScalarOf<N>;

  /// Where it is linear in every layer, the first four numbers are the value and the gradient at the origin.
  HeldCell<N, 1, 3> cell;
  Vec<N, 3> reach, per_spacing;
  N scale;

  RT_INLINE static HeldVolume at(const Volume<T>& volume, const Vec<T, 3>& position, bool has_grids) {
    HeldVolume held = {{}, sure_reach(volume.lattice), volume.lattice.per_spacing, volume.scale};
    if (has_grids) {
      held.take_cell(volume, position);
      return held;
    }
    T* linear = held.cell.patches[0].planes[0].c;
    linear[0] = volume.value;
    RT_UNROLL
    for (int axis = 0; axis < 3; ++axis) linear[1 + axis] = volume.gradient[axis];
    return held;
  }

  RT_INLINE void take_cell(const Volume<T>& volume, const Vec<T, 3>& position) {
    cell.take(volume.lattice, position,
              [&](const Vec<T, 3>& index, Brick<T>* brick) RT_LAMBDA { read_cell(volume, index, *brick); });
  }

  /// For one lane of a packet. The rays of a search cross cells at different steps, so the others keep
  /// theirs.
  RT_OUTLINE void take_cell(int index, const Volume<T>& volume, const Vec<N, 3>& position) {
    HeldVolume<T> one;
    one.take_cell(volume, lane(position, index));
    set_lane<N>(cell, index, one.cell);
  }

  RT_INLINE Sample<N, 3> sample(const Vec<N, 3>& position, bool has_grids) {
    if (has_grids) return scaled(cell.sample(0, position, per_spacing), scale);
    const N* linear = cell.patches[0].planes[0].c;
    const Vec<N, 3> gradient = {linear[1], linear[2], linear[3]};
    return {linear[0] + dot(gradient, position), gradient, {}};
  }
};

}  // namespace raytrace::physics
