#pragma once

#include "kernels/rays/path_point.hpp"

namespace raytrace::kernels {

/// Keeps only the points that a polyline needs to stay within `tolerance` of the ray, in one pass (Sklansky
/// and Gonzalez's cone). Each point since the last one kept narrows the range of slopes from there that
/// pass near enough to all of them; when a new point falls outside it, the one before is kept.
template <class T, int D>
struct ThinningSampler {
  template <class N>
  struct PerStep {
    PathPoint<N, D> last;       ///< the latest point looked at
    Vec<N, D> apex;             ///< the latest point kept
    Vec<N, D> axis;             ///< the direction of the slowness there; any that is near the ray's would do
    N low[D - 1], high[D - 1];  ///< slopes, measured from the axis in each direction across it
    N reach;                    ///< how far along the axis `last` lies
  };

  T tolerance;
  T per_interval;  ///< points are looked at no less often than this

  RT_INLINE void start(const PathPoint<T, D>& point, PerStep<T>& cone) const { restart(point, cone); }

  RT_INLINE void restart(const PathPoint<T, D>& point, PerStep<T>& cone) const {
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
      look_at(PathPoint<N, D>::of(time, step.at(step.share_at(time))), due, cone, keep);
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
  RT_INLINE static N across(const Vec<N, D>& offset, const Vec<N, D>& axis, int k) {
    if constexpr (D == 2) {
      return cross(offset, axis);
    } else {
      const Transverse<N> sides(axis);
      return dot(offset, k == 0 ? sides.first : sides.second);
    }
  }

  template <class N>
  RT_INLINE static void open_cone(PerStep<N>& cone, const MaskOf<N>& lanes) {
    assign<N>(lanes, cone.apex, cone.last.position);
    assign<N>(lanes, cone.axis, normalised(cone.last.slowness));
    RT_UNROLL
    for (int k = 0; k < D - 1; ++k) {
      assign<N>(lanes, cone.low[k], N(-any_slope));
      assign<N>(lanes, cone.high[k], N(T{any_slope}));
    }
    assign<N>(lanes, cone.reach, N(0));
  }

  template <class N, class Keep>
  RT_INLINE void look_at(const PathPoint<N, D>& point, const MaskOf<N>& due, PerStep<N>& cone,
                         Keep keep) const {
    const auto ahead = [&] { return dot(point.position - cone.apex, cone.axis); };
    const auto aside = [&](int k) RT_LAMBDA { return across(point.position - cone.apex, cone.axis, k); };
    MaskOf<N> fits = ahead() >= cone.reach;
    RT_UNROLL
    for (int k = 0; k < D - 1; ++k)
      fits = fits && aside(k) >= cone.low[k] * ahead() && aside(k) <= cone.high[k] * ahead();
    const MaskOf<N> strays = due && !fits && cone.reach > N(0);
    if (any(strays)) {
      keep(strays, cone.last);
      open_cone(cone, strays);
    }
    const N per_reach = T(1) / max(ahead(), N(T(1 / any_slope) * tolerance));
    constexpr T in_circle = D == 2 ? T(1) : T(0.7071);  // in space the cone is square, and its corners count
    const T allowed = (1 - sag_share) * in_circle * tolerance;
    RT_UNROLL
    for (int k = 0; k < D - 1; ++k) {
      assign<N>(due, cone.low[k], max(cone.low[k], (aside(k) - allowed) * per_reach));
      assign<N>(due, cone.high[k], min(cone.high[k], (aside(k) + allowed) * per_reach));
    }
    assign<N>(due, cone.reach, ahead());
    assign<N>(due, cone.last.t, point.t);
    assign<N>(due, cone.last.position, point.position);
    assign<N>(due, cone.last.slowness, point.slowness);
  }
};

}  // namespace raytrace::kernels
