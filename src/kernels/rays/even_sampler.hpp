#pragma once

#include "kernels/rays/path_point.hpp"

namespace raytrace::kernels {

/// Calls visit(lanes, time, share of the step) at each multiple of `interval` that a step reaches.
/// `next` counts them.
template <class Step, class N, class Visit>
RT_INLINE void at_even_times(const Step& step, const MaskOf<N>& lanes, ScalarOf<N> interval, N& next,
                             Visit visit) {
  assert(interval > 0);
  for (;;) {
    const N time = next * interval;
    const MaskOf<N> due = lanes && time <= step.end_time;
    if (!any(due)) return;
    visit(due, time, step.share_at(time));
    next += select(due, N(1), N(0));
  }
}

/// Keeps a point at each multiple of an interval of time.
template <class T>
struct EvenSampler {
  template <class N>
  struct PerStep {
    N next;
  };

  T interval;

  template <class Point>
  RT_INLINE void start(const Point& /*point*/, PerStep<T>& per_step) const {
    per_step.next = 1;
  }

  template <class Point>
  RT_INLINE void restart(const Point& /*point*/, PerStep<T>& /*per_step*/) const {}

  template <class Step, class N, class Keep>
  RT_INLINE void sample(const Step& step, const MaskOf<N>& lanes, PerStep<N>& per_step, Keep keep) const {
    at_even_times(step, lanes, interval, per_step.next,
                  [&](const MaskOf<N>& due, const N& time, const N& share)
                      RT_LAMBDA { keep(due, PathPoint<N, Step::D>::of(time, step.at(share))); });
  }
};

}  // namespace raytrace::kernels
