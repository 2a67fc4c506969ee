#pragma once

#include "math/vec.hpp"

namespace raytrace {

/// Second derivatives.
template <class N, int D>
struct Hessian;

template <class N>
struct Hessian<N, 2> {
  N xx, xz, zz;
};

template <class N>
struct Hessian<N, 3> {
  N xx, xy, xz, yy, yz, zz;
};

/// A function's value and derivatives at a point. What a caller leaves unread is optimised away.
template <class N, int D>
struct Sample {
  N value;
  Vec<N, D> gradient;
  Hessian<N, D> hessian;
};

template <class N>
RT_INLINE Sample<N, 2> scaled(const Sample<N, 2>& s, const N& by) {
  return {s.value * by, by * s.gradient, {s.hessian.xx * by, s.hessian.xz * by, s.hessian.zz * by}};
}

}  // namespace raytrace
