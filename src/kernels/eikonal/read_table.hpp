#pragma once

#include "kernels/eikonal/time_field.hpp"

namespace raytrace::kernels {

/// The nodes of a table on a lattice, numbered with depth fastest.
template <int D>
struct TableNodes {
  Vec<const double*, D> lines;  ///< NaN outside the model
  Vec<int, D> counts;
  /// By node: how far down it moves to stay in its formation, whose tops the lattice has made straight.
  /// NaN where the wave cannot be. Null if all are 0.
  const float* shifts;

  RT_INLINE Vec<double, D> operator[](int node) const {
    Vec<double, D> point;
    int rest = node;
    RT_UNROLL
    for (int axis = D - 1; axis > 0; --axis) {
      point[axis] = lines[axis][rest % counts[axis]];
      rest /= counts[axis];
    }
    point[0] = lines[0][rest];
    if (shifts != nullptr) point.z += shifts[node];
    return point;
  }
};

/// One source's times at the nodes of a table, from the node `first` on.
template <class Front>
struct ReadTable {
  static constexpr int D = Front::dimension;

  CutLattice<D> lattice;
  Paces<D> paces;
  int source;
  Vec<double, D> source_position;
  TableNodes<D> nodes;
  int first;
  double seconds;  ///< in the solver's unit of time
  float* times;

  RT_INLINE void operator()(int index) const {
    const TimeField<Front> field(lattice, paces, source, source_position);
    times[index] = static_cast<float>(seconds * field.time_at(nodes[first + index]));
  }
};

}  // namespace raytrace::kernels
