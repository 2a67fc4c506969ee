#pragma once

#include "math/cubic.hpp"
#include "math/ruler.hpp"

namespace raytrace::physics {

/// Depth c0 + c1 u + c2 u^2 + c3 u^3, with u = x - left, for x from left to right.
template <class N>
struct CurvePiece {
  N left, right, c0, c1, c2, c3;
};

/// A kink of fewer radians is no corner: the two rays that it can make of one differ in time by the square of
/// this, a millionth, and are one ray. So a horizon in thousands of straight pieces costs what its shape
/// does.
inline constexpr double least_corner = 1e-3;

RT_INLINE bool is_corner(double slope, double next_slope) {
  return abs(next_slope - slope) > least_corner * (1 + slope * next_slope);  // the tangent of a difference
}

/// A view of pieces that follow each other. Those of a layer's top run from x = 0 to the model's width.
template <class T>
struct Curve {
  const CurvePiece<T>* pieces = nullptr;
  int count = 0;
  /// Over a run r the curve leaves its chord by at most bend * r^2 + kink * r.
  T bend = 0;
  T kink = 0;
  T steepest = 0;  ///< the largest abs(dz/dx)
  Ruler<T> corners = {};
  T ripple = 0;  ///< the greatest change of slope at a kink that is no corner
};

template <class N>
RT_INLINE Horner<N> depth_at(const CurvePiece<N>& piece, const N& x) {
  return {piece.c0, piece.c1, piece.c2, piece.c3, x - piece.left};
}

/// Index of the first of `count` strips whose `right` is beyond x, else the last. A ray on a join that
/// is heading left belongs to the strip on the left.
template <class Strip, class T>
RT_INLINE int strip_at(const Strip* strips, int count, T x, bool heading_left = false) {
  assert(count > 0);
  int low = 0;
  int high = count - 1;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (x < strips[middle].right || (heading_left && x == strips[middle].right)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

template <class T>
RT_INLINE Horner<T> depth_at(const Curve<T>& curve, T x) {
  return depth_at(curve.pieces[strip_at(curve.pieces, curve.count, x)], x);
}

}  // namespace raytrace::physics
