#pragma once

#include "physics/media/hit.hpp"
#include "physics/media/layered3d/layers.hpp"

/// Where a step first passes through a surface. `path` is its position against its share, and `side` is +1
/// for a ray below the surface and -1 for one above.
namespace raytrace::physics {

/// The gap between a step and a surface, positive on the ray's side, with its slope.
template <class T>
struct SurfaceGap {
  T value, slope;

  RT_INLINE SurfaceGap(const Surface<T>& surface, T side, const Vec<Cubic<T>, 3>& path, T share) {
    const Vec<T, 3> point = per_axis([&](const Cubic<T>& f) RT_LAMBDA { return f(share); }, path);
    const Vec<T, 3> heading = per_axis([&](const Cubic<T>& f) RT_LAMBDA { return f.slope(share); }, path);
    const Sample<T, 2> depth = depth_under(surface, point);
    value = side * (point.z - depth.value);
    slope = side * (heading.z - dot(depth.gradient, on_map(heading)));
  }
};

/// What rounding can make of a gap.
template <class T>
RT_INLINE T gap_rounding(const Surface<T>& surface, const Vec<Cubic<T>, 3>& path) {
  return 4 * epsilon<T> * (abs(path.z.c0) + surface.steepest * (abs(path.x.c0) + abs(path.y.c0)));
}

/// A ray this near a reflector is on it.
template <class T>
RT_INLINE T contact_height(const Surface<T>& surface, const Vec<Cubic<T>, 3>& path, T touch) {
  return touch + 4 * gap_rounding(surface, path);
}

/// The share, between two others, at which the step passes through a surface; else `huge`. It is looked at in
/// pieces no longer than the surface's cells, so that it strides over no bump.
template <class T>
static RT_RARE T surface_hit(const Surface<T>& surface, T side, const Vec<Cubic<T>, 3>& path, T slack,
                             T from = 0, T to = 1) {
  constexpr T most_pieces = 256;  // bounds the work on a step that has blown up
  assert(abs(side) == 1);
  const Cubic<T> past_range = side > 0 ? path.z.above(surface.deepest) : path.z.below(surface.shallowest);
  if (surface.is_level()) return first_closing(past_range, slack, from, to);
  if (past_range.c0 > 0 && first_closing(past_range, T(0)) > 1) return huge<T>;

  const Vec<T, 2>& per_spacing = surface.depth.lattice.per_spacing;
  const T cells =
      max(abs(path.x(to) - path.x(from)) * per_spacing[0], abs(path.y(to) - path.y(from)) * per_spacing[1]);
  const int pieces = 1 + static_cast<int>(clamp(cells, T(0), most_pieces));
  const auto gap_at = [&](T share) RT_LAMBDA { return SurfaceGap<T>(surface, side, path, share); };
  const auto end_of = [&](int piece) {
    return from + (to - from) * static_cast<T>(piece) / static_cast<T>(pieces);
  };
  for (int i = 0; i < pieces; ++i) {
    const T share = gap_closing(gap_at, end_of(i), end_of(i + 1), slack + gap_rounding(surface, path));
    if (share <= 1) return share;
  }
  return huge<T>;
}

/// Puts a reflector in the place of a step's hit, if the step meets it no later. Sides and contact are as in
/// the plane (layered/reflector.hpp). Returns whether it does.
template <class T>
RT_INLINE bool consider_reflector(const Reflector3d<T>& reflector, const Vec<Cubic<T>, 3>& path, T touch,
                                  Hit<T>& hit) {
  const T end = min(hit.share, T(1));
  T from = 0, to = end;  // the part of the step that is over the rectangle
  for (int axis = 0; axis < 2; ++axis) {
    if (path[axis].c0 < reflector.low[axis])
      from = max(from, first_closing(path[axis].below(reflector.low[axis]), T(0)));
    if (path[axis].c0 > reflector.high[axis])
      from = max(from, first_closing(path[axis].above(reflector.high[axis]), T(0)));
  }
  if (from >= end) return false;
  for (int axis = 0; axis < 2; ++axis) {
    to = min(to, first_closing(path[axis].above(reflector.low[axis]), touch, from, end));
    to = min(to, first_closing(path[axis].below(reflector.high[axis]), touch, from, end));
  }
  if (to <= from) return false;

  const Surface<T>& surface = reflector.surface;
  const T contact = contact_height(surface, path, touch);
  const SurfaceGap<T> first(surface, T(1), path, from);
  const T side = (abs(first.value) > contact / 2 ? first.value : first.slope) > 0 ? T(1) : T(-1);
  T share = surface_hit(surface, side, path, contact / 4, from, to);
  if (const SurfaceGap<T> last(surface, side, path, to);
      to == end && last.value <= contact && last.slope < -contact)
    share = min(share, to);
  if (share <= 1) hit = {side > 0 ? Boundary::reflector_above : Boundary::reflector_below, share};
  return share <= 1;
}

/// A ray that passes beside a reflector starts a new leg there, though nothing happens to it. Rays that pass
/// on different sides then have different histories, and a search looks for the reflector between them.
template <class T>
RT_INLINE void consider_passing(const Reflector3d<T>& reflector, const Vec<Cubic<T>, 3>& path, T touch,
                                Hit<T>& hit) {
  constexpr T well_past = T(0.05);  // of the step: more than it bends, so that the ray passes only once
  const auto at = [&](T share) RT_LAMBDA {
    return per_axis([&](const Cubic<T>& f) RT_LAMBDA { return f(share); }, path);
  };
  const T end = min(hit.share, T(1)), first = reflector.gap_at(at(0)), last = reflector.gap_at(at(end));
  if (!(first * last < 0)) return;
  const T crossing = end * first / (first - last), share = min(crossing + well_past, (crossing + end) / 2);
  const bool has_just_reflected =
      abs(first) <= contact_height(reflector.surface, path, touch) && reflector.covers(at(0));
  if (!has_just_reflected) hit = {Boundary::past_reflector, share};
}

}  // namespace raytrace::physics
