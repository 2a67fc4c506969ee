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

/// The Hessian of f(i, j, a_ij, b_ij, ...).
template <class Function, class N, int D, class... Others>
RT_INLINE Hessian<N, D> per_entry(Function f, const Hessian<N, D>& a, const Others&... b) {
  if constexpr (D == 2) {
    return {f(0, 0, a.xx, b.xx...), f(0, 1, a.xz, b.xz...), f(1, 1, a.zz, b.zz...)};
  } else {
    return {f(0, 0, a.xx, b.xx...), f(0, 1, a.xy, b.xy...), f(0, 2, a.xz, b.xz...),
            f(1, 1, a.yy, b.yy...), f(1, 2, a.yz, b.yz...), f(2, 2, a.zz, b.zz...)};
  }
}

template <class N, int D>
RT_INLINE Sample<N, D> scaled(const Sample<N, D>& s, const N& by) {
  return {s.value * by, by * s.gradient,
          per_entry([&](int, int, const N& h) RT_LAMBDA { return h * by; }, s.hessian)};
}

template <class N, int D>
RT_INLINE Sample<N, D> operator+(const Sample<N, D>& a, const Sample<N, D>& b) {
  return {a.value + b.value, a.gradient + b.gradient,
          per_entry([](int, int, const N& u, const N& v) RT_LAMBDA { return u + v; }, a.hessian, b.hessian)};
}

template <class N, int D>
RT_INLINE Sample<N, D> operator*(const Sample<N, D>& a, const Sample<N, D>& b) {
  const auto second = [&](int i, int j, const N& of_a, const N& of_b) RT_LAMBDA {
    return of_a * b.value + a.gradient[i] * b.gradient[j] + a.gradient[j] * b.gradient[i] + a.value * of_b;
  };
  return {a.value * b.value, b.value * a.gradient + a.value * b.gradient,
          per_entry(second, a.hessian, b.hessian)};
}

/// The chain rule, for a function that has this value and these two derivatives at that of `inner`.
template <class N, int D>
RT_INLINE Sample<N, D> composed(const Sample<N, D>& inner, const N& value, const N& slope, const N& bend) {
  const auto second = [&](int i, int j, const N& h)
                          RT_LAMBDA { return slope * h + bend * inner.gradient[i] * inner.gradient[j]; };
  return {value, slope * inner.gradient, per_entry(second, inner.hessian)};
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
