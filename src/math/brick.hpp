#pragma once

#include "math/patch.hpp"

namespace raytrace {

/// A tricubic about the centre of a cell: a B-spline in x and y, whose 4 x 4 coefficients are cubics in
/// depth. `planes[i].c[4j + k]` multiplies the i-th B-spline in x, the j-th in y, and the k-th power of
/// depth.
///
/// Neighbouring cells share their columns, so a volume of these takes 4 times its nodes' memory and not 64.
template <class N>
struct Brick {
  Patch<N> planes[4];
};

/// The weights of a uniform cubic B-spline. They are those of its coefficients' differences, so that a field
/// which does not change along an axis has no gradient along it, to the last bit.
template <class N>
struct SplineBasis {
  using T = ScalarOf<N>;
  N left, middle, right;
  N left_slope, middle_slope, right_slope;  ///< per cell
  N before, after;                          ///< the shares of the cell on either side of the point

  /// `offset` is from the cell's centre, in cells.
  RT_INLINE explicit SplineBasis(const N& offset) : before(T(0.5) + offset), after(T(0.5) - offset) {
    left_slope = (T(0.5) * after) * after;
    right_slope = (T(0.5) * before) * before;
    middle_slope = T(0.5) + before * after;
    left = (T(-1.0 / 3) * after) * left_slope;
    right = (T(1.0 / 3) * before) * right_slope;
    middle = before - left - right;
  }

  struct Along {
    N value, slope, bend;
  };

  RT_INLINE Along operator()(const N& a, const N& b, const N& c, const N& d) const {
    const N first = b - a, second = c - b, third = d - c;
    return {b + left * first + middle * second + right * third,
            left_slope * first + middle_slope * second + right_slope * third,
            after * (second - first) + before * (third - second)};
  }

  /// The same in fewer operations, for what is a derivative already: its value may change in the last bit.
  RT_INLINE Along of_derivative(const N& a, const N& b, const N& c, const N& d) const {
    Along along = (*this)(a, b, c, d);
    along.value = (T(1) + left - middle) * b - left * a + (middle - right) * c + right * d;
    return along;
  }
};

template <class N, class L>
RT_INLINE Sample<N, 3> evaluate(const Brick<N>& brick, const Vec<N, 3>& offset,
                                const Vec<L, 3>& per_spacing) {
  using Along = typename SplineBasis<N>::Along;
  const SplineBasis<N> in_x(offset.x * per_spacing.x), in_y(offset.y * per_spacing.y);
  Along f[4], fz[4], fzz[4];  // of each plane, by y
  RT_UNROLL
  for (int i = 0; i < 4; ++i) {
    const N* c = brick.planes[i].c;
    const Horner<N> r0(c[0], c[1], c[2], c[3], offset.z);
    const Horner<N> r1(c[4], c[5], c[6], c[7], offset.z);
    const Horner<N> r2(c[8], c[9], c[10], c[11], offset.z);
    const Horner<N> r3(c[12], c[13], c[14], c[15], offset.z);
    f[i] = in_y(r0.value, r1.value, r2.value, r3.value);
    fz[i] = in_y.of_derivative(r0.slope, r1.slope, r2.slope, r3.slope);
    fzz[i] = in_y(r0.bend, r1.bend, r2.bend, r3.bend);
  }
  const auto by_x = [&](const Along* of, N Along::*part)
                        RT_LAMBDA { return in_x(of[0].*part, of[1].*part, of[2].*part, of[3].*part); };
  const Along v = by_x(f, &Along::value);
  const Along vy = in_x.of_derivative(f[0].slope, f[1].slope, f[2].slope, f[3].slope);
  const Along vz = in_x.of_derivative(fz[0].value, fz[1].value, fz[2].value, fz[3].value);
  const L &sx = per_spacing.x, &sy = per_spacing.y;
  return {v.value,
          {v.slope * sx, vy.value * sy, vz.value},
          {v.bend * (sx * sx), vy.slope * (sx * sy), vz.slope * sx, by_x(f, &Along::bend).value * (sy * sy),
           by_x(fz, &Along::slope).value * sy, by_x(fzz, &Along::value).value}};
}

/// The 4 x 4 x 4 B-spline coefficients around a cell become, in place, its brick.
template <class N>
RT_INLINE void bspline_to_powers(Brick<N>& brick, const N& per_depth) {
  RT_UNROLL
  for (Patch<N>& plane : brick.planes) {
    N* c = plane.c;
    RT_UNROLL
    for (int j = 0; j < 16; j += 4) bspline_to_powers(c[j], c[j + 1], c[j + 2], c[j + 3], per_depth);
  }
}

}  // namespace raytrace
