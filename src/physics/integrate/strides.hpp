#pragma once

#include "math/vec.hpp"

namespace raytrace::physics {

/// A view of how long a step may be, by where it starts. Error control knows the model only where a step's
/// stages sample it, so this keeps a step from passing over a small body between two of them.
struct Strides {
  double longest = huge<double>;   ///< anywhere
  const float* by_tile = nullptr;  ///< with depth fastest; null if the model has no fine detail
  Vec<int, 3> tiles = {};
  double per_side = 0;  ///< of a tile

  template <class N, int D>
  RT_INLINE N at(const Vec<N, D>& position) const {
    if (by_tile == nullptr) return longest;
    const Vec<N, 3> place = in_space(position);
    int index[3][lanes_of<N>];
    RT_UNROLL
    for (int axis = 0; axis < 3; ++axis)
      store_whole(clamp(N(place[axis] * per_side), N(0), N(tiles[axis] - 1)), index[axis]);
    double lengths[lanes_of<N>];
    for (int i = 0; i < lanes_of<N>; ++i)
      lengths[i] = by_tile[(index[0][i] * tiles.y + index[1][i]) * tiles.z + index[2][i]];
    return load_number<N>(lengths);
  }
};

}  // namespace raytrace::physics
