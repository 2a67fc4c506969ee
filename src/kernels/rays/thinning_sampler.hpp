#pragma once

#include "kernels/rays/path_point.hpp"

namespace raytrace::kernels {

template <class T, int D>
struct ThinningSampler;

/// Keeps only the points that a polyline needs to stay within `tolerance` of the ray, in one pass (Sklansky
/// and Gonzalez's cone). Each point since the last one kept narrows the range of slopes from there that
/// pass near enough to all of them; when a new point falls outside it, the one before is kept.
template <class T>
struct ThinningSampler<T, 2> {
  template <class N>
  struct PerStep {
    PathPoint<N, 2> last;  ///< the latest point looked at
    Vec<N, 2> apex;        ///< the latest point kept
    Vec<N, 2> axis;        ///< the direction of the slowness there; any that is near the ray's would do
    N low, high;           ///< slopes, measured from the axis
    N reach;               ///< how far along the axis `last` lies
  };

  T tolerance;
  T per_interval;  ///< points are looked at no less often than this

  RT_INLINE void start(const PathPoint<T, 2>& point, PerStep<T>& cone) const { restart(point, cone); }

  RT_INLINE void restart(const PathPoint<T, 2>& point, PerStep<T>& cone) const {
    assert(tolerance > 0);
    cone.last = point;
    open_cone(cone, true);
  }

  /// A step is looked at in pieces, and the sag of a piece falls with the square of their number.
  template <class Step, class N, class Keep>
  RT_INLINE void sample(const Step& step, const MaskOf<N>& lanes, PerStep<N>& cone, Keep keep) const {
    constexpr T round_up = T(0.49);  // a number that is whole but for rounding stays as it is
    const N wanted =
        max(sqrt(sum_of(step.sag()) * (1 / (sag_share * tolerance))), step.duration * per_interval);
    const N pieces = nearest_whole(clamp(wanted + round_up, N(1), N(T{most_pieces})));
    const N span = (step.end_time - step.start_time) / pieces;
    for (T piece = 1;; ++piece) {
      const MaskOf<N> due = lanes && N(piece) <= pieces;
      if (!any(due)) return;
      const N time = step.end_time - (pieces - piece) * span;
      look_at(PathPoint<N, 2>::of(time, step.at(step.share_at(time))), due, cone, keep);
    }
  }

 private:
  /// The part of the tolerance that is left for the ray's sag between the points looked at.
  static constexpr T sag_share = T(1) / 16;
  static constexpr T most_pieces = 4096;  ///< bounds the work on a step that has blown up
  static constexpr T any_slope = T(1e6);  ///< square to the axis, to float32's precision

  template <class N, class Value>
  RT_INLINE static void assign(const MaskOf<N>& lanes, Value& target, const Value& value) {
    target = select(lanes, value, target);
  }

  template <class N>
  RT_INLINE static void open_cone(PerStep<N>& cone, const MaskOf<N>& lanes) {
    assign<N>(lanes, cone.apex, cone.last.position);
    assign<N>(lanes, cone.axis, normalised(cone.last.slowness));
    assign<N>(lanes, cone.low, N(-any_slope));
    assign<N>(lanes, cone.high, N(T{any_slope}));
    assign<N>(lanes, cone.reach, N(0));
  }

  template <class N, class Keep>
  RT_INLINE void look_at(const PathPoint<N, 2>& point, const MaskOf<N>& due, PerStep<N>& cone,
                         Keep keep) const {
    const auto ahead = [&] { return dot(point.position - cone.apex, cone.axis); };
    const auto aside = [&] { return cross(point.position - cone.apex, cone.axis); };
    const MaskOf<N> fits =
        ahead() >= cone.reach && aside() >= cone.low * ahead() && aside() <= cone.high * ahead();
    const MaskOf<N> strays = due && !fits && cone.reach > N(0);
    if (any(strays)) {
      keep(strays, cone.last);
      open_cone(cone, strays);
    }
    const N per_reach = T(1) / max(ahead(), N(T(1 / any_slope) * tolerance));
    const T allowed = (1 - sag_share) * tolerance;
    assign<N>(due, cone.low, max(cone.low, (aside() - allowed) * per_reach));
    assign<N>(due, cone.high, min(cone.high, (aside() + allowed) * per_reach));
    assign<N>(due, cone.reach, ahead());
    assign<N>(due, cone.last.t, point.t);
    assign<N>(due, cone.last.position, point.position);
    assign<N>(due, cone.last.slowness, point.slowness);
  }
};

}  // namespace raytrace::kernels
