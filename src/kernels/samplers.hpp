#pragma once

#include "physics/rk4.hpp"

/// A sampler picks the points of a path from a step's dense output and calls keep(lanes, point) with them.
/// `restart` tells it that the job has itself kept a point, at the shot or on an interface.
namespace raytrace::kernels {

template <class N>
struct PathPoint {
  N t, x, z, px, pz;

  template <class State>
  RT_INLINE static PathPoint of(const N& time, const State& state) {
    return {time, state.x, state.z, state.px, state.pz};
  }
};

/// Calls visit(lanes, time, share of the step) at each multiple of `interval` that a step reaches.
/// `next` counts them.
template <class State, class N, class Visit>
RT_INLINE void at_even_times(const physics::Step<State>& step, const MaskOf<N>& active, ScalarOf<N> interval,
                             N& next, Visit visit) {
  for (;;) {
    const N time = next * interval;
    const MaskOf<N> due = active && time <= step.end_time;
    if (!any(due)) return;
    visit(due, time, step.share_at(time));
    next += select(due, N(1), N(0));
  }
}

template <class T>
struct EvenSampler {
  template <class N>
  struct Notes {
    N next;
  };

  T interval;

  RT_INLINE void start(const PathPoint<T>& /*point*/, Notes<T>& notes) const { notes.next = 1; }
  RT_INLINE void restart(const PathPoint<T>& /*point*/, Notes<T>& /*notes*/) const {}

  template <class State, class N, class Keep>
  RT_INLINE void sample(const physics::Step<State>& step, const MaskOf<N>& active, Notes<N>& notes,
                        Keep keep) const {
    at_even_times(step, active, interval, notes.next,
                  [&](const MaskOf<N>& due, const N& time, const N& share) {
                    keep(due, PathPoint<N>::of(time, step.at(share)));
                  });
  }
};

/// Keeps only the points that a polyline needs to stay within `tolerance` of the ray, in one pass (Sklansky
/// and Gonzalez's cone). Each point since the last one kept narrows the range of slopes from there that
/// pass near enough to all of them; when a new point falls outside it, the one before is kept.
template <class T>
struct ThinSampler {
  template <class N>
  struct Notes {
    PathPoint<N> last;  ///< the latest point looked at
    N x, z, ex, ez;     ///< the latest point kept, and the ray's direction there
    N low, high;        ///< slopes, measured from that direction
    N reach;            ///< how far along it `last` lies
  };

  T tolerance;
  T per_interval;  ///< points are looked at no less often than this
  /// The part of the tolerance that is left for the ray's sag between the points looked at.
  static constexpr T sag_share = T(1) / 16;

  RT_INLINE void start(const PathPoint<T>& point, Notes<T>& notes) const { restart(point, notes); }

  RT_INLINE void restart(const PathPoint<T>& point, Notes<T>& notes) const {
    notes.last = point;
    anchor(notes, true);
  }

  template <class State, class N, class Keep>
  RT_INLINE void sample(const physics::Step<State>& step, const MaskOf<N>& active, Notes<N>& notes,
                        Keep keep) const {
    const N sag = step.sag(&State::x) + step.sag(&State::z);
    const N wanted = max(sqrt(sag * (1 / (sag_share * tolerance))), step.duration * per_interval);
    const N pieces = nearest_whole(clamp(wanted + T(0.49), N(1), N(4096)));
    const N span = (step.end_time - step.start_time) / pieces;
    for (T piece = 1;; ++piece) {
      const MaskOf<N> due = active && N(piece) <= pieces;
      if (!any(due)) return;
      const N time = step.end_time - (pieces - piece) * span;
      look_at(PathPoint<N>::of(time, step.at(step.share_at(time))), due, notes, keep);
    }
  }

 private:
  template <class N>
  RT_INLINE static void assign(const MaskOf<N>& lanes, N& target, const N& value) {
    target = select(lanes, value, target);
  }

  template <class N>
  RT_INLINE static void anchor(Notes<N>& notes, const MaskOf<N>& lanes) {
    const PathPoint<N>& at = notes.last;
    const N velocity = T(1) / sqrt(at.px * at.px + at.pz * at.pz);
    assign(lanes, notes.x, at.x);
    assign(lanes, notes.z, at.z);
    assign(lanes, notes.ex, at.px * velocity);
    assign(lanes, notes.ez, at.pz * velocity);
    assign(lanes, notes.low, N(-1e6));
    assign(lanes, notes.high, N(1e6));
    assign(lanes, notes.reach, N(0));
  }

  template <class N, class Keep>
  RT_INLINE void look_at(const PathPoint<N>& point, const MaskOf<N>& due, Notes<N>& notes, Keep keep) const {
    const auto ahead = [&] { return (point.x - notes.x) * notes.ex + (point.z - notes.z) * notes.ez; };
    const auto aside = [&] { return (point.x - notes.x) * notes.ez - (point.z - notes.z) * notes.ex; };
    const MaskOf<N> fits =
        ahead() >= notes.reach && aside() >= notes.low * ahead() && aside() <= notes.high * ahead();
    const MaskOf<N> strays = due && !fits && notes.reach > N(0);
    if (any(strays)) {
      keep(strays, notes.last);
      anchor(notes, strays);
    }
    const N per_reach = T(1) / max(ahead(), N(T(1e-6) * tolerance));
    const T allowed = (1 - sag_share) * tolerance;
    assign(due, notes.low, max(notes.low, (aside() - allowed) * per_reach));
    assign(due, notes.high, min(notes.high, (aside() + allowed) * per_reach));
    assign(due, notes.reach, ahead());
    assign(due, notes.last.t, point.t);
    assign(due, notes.last.x, point.x);
    assign(due, notes.last.z, point.z);
    assign(due, notes.last.px, point.px);
    assign(due, notes.last.pz, point.pz);
  }
};

}  // namespace raytrace::kernels
