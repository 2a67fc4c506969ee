#pragma once

#include "physics/integrate/stepper.hpp"

namespace raytrace::physics {

/// Classical fourth-order Runge-Kutta with a fixed step. The cubic with the first and last stages' rates at
/// its ends is RK4's own continuous extension, so dense output needs no further evaluation.
template <class T>
class Rk4 {
 public:
  using Real = T;
  template <class State>
  using Step = physics::Step<State>;
  static constexpr bool controls_error = false;

  /// Time is the count of steps times their length: a sum would gather rounding.
  template <class N>
  struct Clock {
    N steps, last_step;
    N part;       ///< time already spent in the present step
    N last_part;  ///< time to spend in the last step
    N stop_time;
  };

  explicit Rk4(double length) : exact_length_(length), length_(static_cast<T>(length)) { assert(length > 0); }

  template <class State, class Duration, class Rate, class Finish>
  RT_INLINE static auto integrate(const State& start, const Duration& h, Rate rate, Finish finish) {
    const Duration half = T(0.5) * h;
    const Duration sixth = T(1.0 / 6) * h;
    const State k1 = rate(start, Stage::again);  // where the last step ended, or the ray was located
    const State k2 = rate(start + half * k1, Stage::later);
    const State k3 = rate(start + half * k2, Stage::again);
    const State sum = k1 + T(2) * (k2 + k3);
    const State k4 = rate(start + h * k3, Stage::later);
    return finish(sixth * (sum + k4), k1, k4);
  }

  template <class State>
  RT_INLINE static void judge(Step<State>& /*step*/) {}

  RT_INLINE Clock<T> start(double time) const {
    constexpr double rounding = 1e-6;  // of a step: more than float32 makes of a part of one
    const double whole = std::floor(time / exact_length_ + rounding);
    const double rest = time - whole * exact_length_;
    return {.steps = static_cast<T>(whole),
            .part = static_cast<T>(rest > rounding * exact_length_ ? rest : 0)};
  }

  RT_INLINE void stop_at(Clock<T>& clock, double time) const {
    constexpr double rounding = 1e-9;  // of a step: 0.3 s is three steps of 0.1 s, with no sliver after
    const double whole = std::floor(time / exact_length_ + rounding);
    const double rest = time - whole * exact_length_;
    clock.last_step = static_cast<T>(whole);
    clock.last_part = static_cast<T>(rest > rounding * exact_length_ || whole == 0 ? rest : 0);
    clock.stop_time = static_cast<T>(time);
  }

  RT_INLINE T time(const Clock<T>& clock) const { return clock.steps * length_ + clock.part; }
  RT_INLINE T stop_time(const Clock<T>& clock) const { return clock.stop_time; }
  RT_INLINE static T period(const Clock<T>& clock) { return clock.steps; }

  template <class N>
  RT_INLINE N duration(const Clock<N>& /*clock*/) const {
    return length_;
  }

  template <class N>
  RT_INLINE N start_of_step(const Clock<N>& clock) const {
    return clock.steps * length_;
  }

  template <class N>
  RT_INLINE N end_of_step(const Clock<N>& clock) const {
    return (clock.steps + N(1)) * length_;
  }

  template <class State>
  RT_INLINE auto accepts(const Step<State>& /*step*/) const {
    return all_lanes<typename State::Number>();
  }

  template <class N, class State, class Mask>
  RT_INLINE void advance(Clock<N>& clock, const Step<State>& /*step*/, const Mask& lanes) const {
    clock.steps = select(lanes, clock.steps + N(1), clock.steps);
  }

  template <class N, class State, class Mask>
  RT_INLINE void reject(Clock<N>& /*clock*/, const Step<State>& /*step*/, const Mask& /*lanes*/) const {}

  RT_INLINE T time_left_in_step(const Clock<T>& clock) const { return length_of_step(clock) - clock.part; }

  template <class State>
  RT_INLINE static T retry(Clock<T>& /*clock*/, const Step<State>& /*step*/, T /*share_at_hit*/) {
    return 0;
  }

  template <class State>
  RT_INLINE void spend(Clock<T>& clock, const Step<State>& /*step*/, T time) const {
    clock.part = time >= time_left_in_step(clock) ? length_of_step(clock) : clock.part + time;
    if (clock.part >= length_) {
      clock.part = 0;
      clock.steps += 1;
    }
  }

  RT_INLINE bool between_steps(const Clock<T>& clock) const { return clock.part == 0; }

 private:
  RT_INLINE T length_of_step(const Clock<T>& clock) const {
    return clock.steps < clock.last_step ? length_ : clock.steps == clock.last_step ? clock.last_part : 0;
  }

  double exact_length_;
  T length_;
};

static_assert(Stepper<Rk4<float>> && Stepper<Rk4<double>>);

}  // namespace raytrace::physics
