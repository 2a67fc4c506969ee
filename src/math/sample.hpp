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

template <class N>
RT_INLINE Sample<N, 3> scaled(const Sample<N, 3>& s, const N& by) {
  const Hessian<N, 3>& h = s.hessian;
  return {s.value * by, by * s.gradient, {h.xx * by, h.xy * by, h.xz * by, h.yy * by, h.yz * by, h.zz * by}};
}

/// The change of the gradient over a small displacement.
template <class N>
RT_INLINE Vec<N, 2> operator*(const Hessian<N, 2>& h, const Vec<N, 2>& d) {
  return {h.xx * d.x + h.xz * d.z, h.xz * d.x + h.zz * d.z};
}

template <class N>
RT_INLINE Vec<N, 3> operator*(const Hessian<N, 3>& h, const Vec<N, 3>& d) {
  return {h.xx * d.x + h.xy * d.y + h.xz * d.z, h.xy * d.x + h.yy * d.y + h.yz * d.z,
          h.xz * d.x + h.yz * d.y + h.zz * d.z};
}

}  // namespace raytrace
