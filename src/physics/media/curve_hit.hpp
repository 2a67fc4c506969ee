#pragma once

#include "math/vec.hpp"
#include "physics/media/curve.hpp"
#include "physics/media/hit.hpp"

/// Where a step first passes through a curve. `path` is its position against its share, and `side` is +1 for
/// a ray below the curve and -1 for one above.
namespace raytrace::physics {

/// The gap between a step and one piece of a curve, positive on the ray's side, with its slope.
template <class T>
struct Gap {
  T value, slope;

  RT_INLINE Gap(const CurvePiece<T>& piece, T side, const Vec<Cubic<T>, 2>& path, T share) {
    const Horner<T> depth = depth_at(piece, path.x(share));
    value = side * (path.z(share) - depth.value);
    slope = side * (path.z.slope(share) - depth.slope * path.x.slope(share));
  }
};

/// The share, between two others, at which the step passes through a piece; else `huge`.
template <class T>
RT_INLINE T piece_hit(const CurvePiece<T>& piece, T side, const Vec<Cubic<T>, 2>& path, T from, T to,
                      T slack) {
  return gap_closing([&](T share) RT_LAMBDA { return Gap<T>(piece, side, path, share); }, from, to, slack);
}

/// The share at which the step passes through a curve; else `huge`.
template <class T>
RT_INLINE T curve_hit(const Curve<T>& curve, T side, const Vec<Cubic<T>, 2>& path, T slack) {
  assert(abs(side) == 1);
  const Cubic<T>& x = path.x;
  const Cubic<T>& z = path.z;
  if (curve.steepest == 0) {
    const T level = curve.pieces[0].c0;
    return first_closing(side > 0 ? z.above(level) : z.below(level), slack);
  }
  slack += 2 * epsilon<T> * (abs(z.c0) + curve.steepest * abs(x.c0));  // the rounding of a sloping gap
  int index = strip_at(curve.pieces, curve.count, x.c0, x.c1 < 0);
  T from = 0;
  for (int visited = 0; visited < 3 * curve.count; ++visited) {  // a cubic passes a knot three times at most
    const CurvePiece<T> piece = curve.pieces[index];
    const T leftward = index > 0 ? first_closing(x.above(piece.left), T(0), from) : huge<T>;
    const T rightward = index + 1 < curve.count ? first_closing(x.below(piece.right), T(0), from) : huge<T>;
    const T to = min(min(leftward, rightward), T(1));
    const T share = to > from ? piece_hit(piece, side, path, from, to, slack) : huge<T>;
    if (share <= 1 || to == 1) return share;
    // A gap that closes at a knot may stay closed, never turning negative: the ray's layer has pinched out.
    if (const Gap<T> gap(piece, side, path, to); to > from && gap.value <= slack && gap.slope < 0) return to;
    index += leftward < rightward ? -1 : 1;
    from = to;
  }
  return huge<T>;
}

}  // namespace raytrace::physics
