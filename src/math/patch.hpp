#pragma once

#include "math/cubic.hpp"
#include "math/sample.hpp"

namespace raytrace {

/// The bicubic polynomial: sum of c[4i + j] u^i w^j, with (u, w) the offset from its centre.
template <class N>
struct Patch {
  N c[16];
};

/// Loads the patch that `address(lane)` points to, which is aligned to 16 bytes, into each lane.
template <Arithmetic T, class Address>
RT_INLINE void load_lanes(Patch<T>& patch, Address address) {
  patch = *static_cast<const Patch<T>*>(__builtin_assume_aligned(address(0), 16));
}

template <class N>
RT_INLINE Sample<N, 2> evaluate(const Patch<N>& patch, const Vec<N, 2>& offset) {
  const N& u = offset.x;
  const N& w = offset.z;
  const N* c = patch.c;
  const Horner<N> r0(c[0], c[1], c[2], c[3], w);
  const Horner<N> r1(c[4], c[5], c[6], c[7], w);
  const Horner<N> r2(c[8], c[9], c[10], c[11], w);
  const Horner<N> r3(c[12], c[13], c[14], c[15], w);
  const Horner<N> f(r0.value, r1.value, r2.value, r3.value, u);
  const Horner<N> fz(r0.slope, r1.slope, r2.slope, r3.slope, u);
  const Horner<N> fzz(r0.bend, r1.bend, r2.bend, r3.bend, u);
  return {f.value, {f.slope, fz.value}, {f.bend, fz.slope, fzz.value}};
}

/// Four cubic B-spline coefficients become, in place, the polynomial about the middle of their cell.
/// Working on differences keeps float32 from cancelling the derivatives away.
template <class N>
RT_INLINE void bspline_to_powers(N& a, N& b, N& c, N& d, const N& per_length) {
  using T = ScalarOf<N>;
  const N left = b - a;
  const N middle = c - b;
  const N right = d - c;
  const N second = right - left;
  const N third = (right - middle) - (middle - left);
  a = b + (T(0.5) * middle + T(1.0 / 48) * second);
  b = (middle + T(0.125) * third) * per_length;
  c = second * (T(0.25) * per_length * per_length);
  d = third * (T(1.0 / 6) * per_length * per_length * per_length);
}

/// The same for the 4 x 4 coefficients around a cell of a grid.
template <class N>
RT_INLINE void bspline_to_powers(Patch<N>& patch, const Vec<N, 2>& per_spacing) {
  N* c = patch.c;
  RT_UNROLL
  for (int i = 0; i < 16; i += 4) bspline_to_powers(c[i], c[i + 1], c[i + 2], c[i + 3], per_spacing.z);
  RT_UNROLL
  for (int j = 0; j < 4; ++j) bspline_to_powers(c[j], c[4 + j], c[8 + j], c[12 + j], per_spacing.x);
}

}  // namespace raytrace
