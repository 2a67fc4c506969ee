#pragma once

#include "kernels/fan/fan.hpp"
#include "kernels/fan/ray_point.hpp"

namespace raytrace::kernels {

/// Two neighbouring rays of a fan, from their points `a` and `b` on.
struct Tube {
  const RayPoint* a;
  const RayPoint* b;
  /// Where new rays start on a wavefront, a tube hands over to those that it was split into.
  const RayPoint* stop;   ///< on a: where they take over; null if it runs to the end
  const RayPoint* joint;  ///< with a and b, a triangle that closes the gap to the tube that it took over from
  double from, to;        ///< the parameters of a and b
  int fan;
  int demarcation_splits;  ///< how often it has been split since it was found to hold a demarcation (see
                           ///< Verdict)
};

/// One of the items into which a pass divides a tube. A few tubes are a hundred times as long as most, and a
/// GPU would wait for the one thread that had all of such a tube.
struct TubeShare {
  int tube;
  int first, stride;  ///< it takes the cells, or the points, that have these numbers along the tube

  RT_INLINE TubeShare(int item, int shares) : tube(item / shares), first(item % shares), stride(shares) {}
};

/// Walks a tube's two rays from the start of a leg to its end, always advancing the one that is behind.
/// visit(a, b, next, next_is_on_a) thus sees a strip of triangles; it returns false to stop the walk.
template <class Visit>
RT_INLINE bool walk_leg(const RayPoint*& a, const RayPoint*& b, Visit visit) {
  assert(a->history == b->history);
  while (!(a->ends_leg && b->ends_leg)) {
    const bool on_a = b->ends_leg || (!a->ends_leg && a[1].t <= b[1].t);
    if (!visit(*a, *b, on_a ? a[1] : b[1], on_a)) return false;
    a += on_a ? 1 : 0;
    b += on_a ? 0 : 1;
  }
  return true;
}

/// Moves from the end of a leg to the start of the next, if both rays go on and go the same way.
RT_INLINE bool enter_next_leg(const RayPoint*& a, const RayPoint*& b) {
  assert(a->ends_leg && b->ends_leg);
  if (a->ends_ray() || b->ends_ray() || a[1].history != b[1].history) return false;
  ++a;
  ++b;
  return true;
}

}  // namespace raytrace::kernels
