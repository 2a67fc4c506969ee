#pragma once

#include "math/vec.hpp"

namespace raytrace::kernels {

/// A point of a ray's path. With pointers for N it is the columns that such points are stored in.
template <class N, int D>
struct PathPoint {
  N t;
  Vec<N, D> position, slowness;

  template <class State>
  RT_INLINE static PathPoint of(const N& time, const State& state) {
    return {time, state.position, state.slowness};
  }
};

/// Stores one lane of a point in a row of the columns that are not null.
template <class T, class N, int D>
RT_INLINE void store(const PathPoint<T*, D>& columns, std::int64_t row, const PathPoint<N, D>& point, int i) {
  const auto put = [&](T* column, const N& value) RT_LAMBDA {
    if (column != nullptr) column[row] = lane(value, i);
  };
  put(columns.t, point.t);
  RT_UNROLL
  for (int axis = 0; axis < D; ++axis) put(columns.position[axis], point.position[axis]);
  RT_UNROLL
  for (int axis = 0; axis < D; ++axis) put(columns.slowness[axis], point.slowness[axis]);
}

}  // namespace raytrace::kernels
