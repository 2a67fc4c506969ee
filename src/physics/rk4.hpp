#pragma once

#include "math/cubic.hpp"
#include "math/number.hpp"

namespace raytrace::physics {

/// One step of a ray and its dense output: the cubic with the first and last stages' rates at its ends.
/// That is RK4's own continuous extension, with an error of order duration^4 and no further evaluation.
template <class State>
struct Step {
  using N = typename State::Number;

  State start, change, first_rate, last_rate;
  N duration;
  N start_time;
  N end_time;  ///< before start_time + duration if the step is cut short by a boundary

  RT_INLINE Cubic<N> cubic(const N& from, const N& by, const N& first, const N& last) const {
    return Cubic<N>::hermite(from, by, duration * first, duration * last);
  }

  /// One component against the share of the step, from 0 to 1.
  RT_INLINE Cubic<N> track(N State::*component) const {
    return cubic(start.*component, change.*component, first_rate.*component, last_rate.*component);
  }

  RT_INLINE State at(const N& share) const {
    return State::map([&](const auto&... parts) { return cubic(parts...)(share); }, start, change, first_rate,
                      last_rate);
  }

  RT_INLINE N share_at(const N& time) const { return (time - start_time) / duration; }

  /// A bound on how far one component leaves its chord.
  RT_INLINE N sag(N State::*component) const {
    const N by = change.*component;
    return ScalarOf<N>(4.0 / 27) *
           (abs(duration * first_rate.*component - by) + abs(duration * last_rate.*component - by));
  }
};

/// Classical fourth-order Runge-Kutta. Leaves the step's times for the caller to set.
template <class State, class Rate>
RT_INLINE void rk4(const State& start, typename State::Number duration, Rate rate, Step<State>& step) {
  using N = typename State::Number;
  using T = ScalarOf<N>;
  const auto ahead = [&](const State& slope, const N& by) {
    return State::map([&](const N& y, const N& k) { return y + by * k; }, start, slope);
  };
  const N half = T(0.5) * duration;
  const N sixth = T(1.0 / 6) * duration;

  const State k1 = rate(start);
  const State k2 = rate(ahead(k1, half));
  const State k3 = rate(ahead(k2, half));
  const State sum =
      State::map([](const N& a, const N& b, const N& c) { return a + T(2) * (b + c); }, k1, k2, k3);
  const State k4 = rate(ahead(k3, duration));

  step.start = start;
  step.change = State::map([&](const N& a, const N& b) { return sixth * (a + b); }, sum, k4);
  step.first_rate = k1;
  step.last_rate = k4;
  step.duration = duration;
}

}  // namespace raytrace::physics
