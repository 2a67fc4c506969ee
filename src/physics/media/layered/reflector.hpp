#pragma once

#include "physics/media/curve_hit.hpp"
#include "physics/media/hit.hpp"

/// A reflector floats in the rock, and only a ray whose next event names it can meet it. A ray may pass round
/// its tips, so unlike an interface it has no lasting side for the ray to carry: each step looks afresh.
namespace raytrace::physics {

/// A view of a reflector.
template <class T>
struct Reflector {
  Curve<T> curve;  ///< from tip to tip
  T shallowest, deepest;
  double coefficient;

  RT_INLINE T left() const { return curve.pieces[0].left; }
  RT_INLINE T right() const { return curve.pieces[curve.count - 1].right; }

  /// A ray that comes within this height of it has met it: `touch`, and some roundings of the gap.
  RT_INLINE T contact_height(const Vec<T, 2>& point, T touch) const {
    return touch + 8 * epsilon<T> * (abs(point.z) + curve.steepest * abs(point.x));
  }

  /// A ray can move this far from a point, in the taxicab norm, and not come into contact.
  RT_INLINE T clearance(const Vec<T, 2>& point, T touch) const {
    const T x = clamp(point.x, left(), right());
    const T by_slope = abs(point.z - depth_at(curve, x).value) / max(curve.steepest, T(1));
    const T by_range = max(shallowest - point.z, point.z - deepest);
    return abs(point.x - x) + max(by_slope, by_range) - 2 * contact_height(point, touch);
  }
};

/// The side that a step is on at some share: +1 below and -1 above. A ray that is in contact already has just
/// been reflected or shot there, and is on the side that it is heading for.
template <class T>
RT_INLINE T side_of(const CurvePiece<T>& piece, const Vec<Cubic<T>, 2>& path, T share, T contact) {
  const Gap<T> gap(piece, T(1), path, share);
  return (abs(gap.value) > contact / 2 ? gap.value : gap.slope) > 0 ? T(1) : T(-1);
}

/// Puts the reflector in the place of a step's hit, if the step meets it no later. A step that would end in
/// contact meets it too. So the next never starts in doubt, and a reflector that lies on an interface or an
/// edge is met before that.
template <class T>
RT_INLINE void consider_reflector(const Reflector<T>& reflector, const Vec<Cubic<T>, 2>& path, T touch,
                                  Hit<T>& hit) {
  const Curve<T>& curve = reflector.curve;
  const Cubic<T>& x = path.x;
  const T contact = reflector.contact_height({x.c0, path.z.c0}, touch);
  const T end = min(hit.share, T(1));
  // Pieces -1 and `count` are the open rock beyond the tips.
  int index = x.c0 < reflector.left()    ? -1
              : x.c0 > reflector.right() ? curve.count
                                         : strip_at(curve.pieces, curve.count, x.c0, x.c1 < 0);
  T from = 0;
  T side = 0;                                                          // none yet, or beyond the tips
  for (int visited = 0; visited < 3 * (curve.count + 2); ++visited) {  // as in curve_hit
    const T leftward = index < 0             ? huge<T>
                       : index < curve.count ? first_closing(x.above(curve.pieces[index].left), T(0), from)
                                             : first_closing(x.above(reflector.right()), T(0), from);
    const T rightward = index == curve.count ? huge<T>
                        : index >= 0         ? first_closing(x.below(curve.pieces[index].right), T(0), from)
                                             : first_closing(x.below(reflector.left()), T(0), from);
    const T to = min(min(leftward, rightward), end);
    if (index < 0 || index == curve.count) {
      side = 0;
    } else if (to > from) {
      const CurvePiece<T> piece = curve.pieces[index];
      if (side == 0) side = side_of(piece, path, from, contact);
      T share = piece_hit(piece, side, path, from, to, contact / 2);
      if (const Gap<T> gap(piece, side, path, to); to == end && gap.value <= contact && gap.slope < -contact)
        share = min(share, to);
      if (share <= 1) {
        hit = {side > 0 ? Boundary::reflector_above : Boundary::reflector_below, share};
        return;
      }
    }
    if (to == end) return;
    index += leftward < rightward ? -1 : 1;
    from = to;
  }
}

}  // namespace raytrace::physics
