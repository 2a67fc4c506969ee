#pragma once

#include <concepts>

#include "physics/integrate/step.hpp"

namespace raytrace::physics {

/// Takes one step by a stepper's formula. `rate(state, stage)` is the ray equations.
/// `integrate` needs only + and * of states, so that the CPU can hand
/// it two packets as one. It hands its last argument the terms of the step: what a Step is made from, after
/// its start and duration.
template <class S, RayState State, class Rate>
RT_INLINE auto take_step(const S& stepper, const State& start, const typename State::Number& duration,
                         Rate rate) {
  auto step = S::integrate(start, duration, rate, [&](const auto&... terms) RT_LAMBDA {
    return typename S::template Step<State>{start, duration, terms...};
  });
  stepper.judge(step);
  return step;
}

/// nvcc takes no lambda in a concept.
struct IgnoreTerms {
  template <class... Terms>
  RT_INLINE void operator()(const Terms&... /*terms*/) const {}
};

/// A stepper: a formula for one step, and the clock that says how long each is and what time it is.
/// `Clock<N>` holds numbers of one type, like a state. `Step<State>` is a physics::Step or extends it.
template <class S, class T = typename S::Real>
concept Stepper = requires(const S stepper, typename S::template Clock<T> clock,
                           typename S::template Step<Kinematic<T, 2>> step, T time, bool lanes,
                           Kinematic<T, 2> (*rate)(const Kinematic<T, 2>&, Stage)) {
  /// The formula is static, and is called as take_step calls it.
  S::integrate(step.start, time, rate, IgnoreTerms{});
  stepper.judge(step);
  { S::controls_error } -> std::convertible_to<bool>;

  /// Whole steps so far, and the step in which the ray is to stop, if that is known yet.
  clock.steps < clock.last_step;
  { stepper.start(double{}) } -> std::same_as<decltype(clock)>;
  stepper.stop_at(clock, double{});
  { stepper.time(clock) } -> std::same_as<T>;
  { stepper.stop_time(clock) } -> std::same_as<T>;

  /// Whole steps, for a packet too. A step that is not accepted is a masked lane, and is tried again.
  { stepper.duration(clock) } -> std::same_as<T>;
  { stepper.end_of_step(clock) } -> std::same_as<T>;
  { stepper.start_of_step(clock) } -> std::same_as<T>;
  { stepper.accepts(step) } -> std::same_as<bool>;
  stepper.advance(clock, step, lanes);
  stepper.reject(clock, step, lanes);

  /// Parts of steps, for one ray. No time is left once the ray has reached its stop. `retry` takes the share
  /// at which a step meets a boundary, and gives the duration with which to take it again, or 0 if it stands.
  { stepper.time_left_in_step(clock) } -> std::same_as<T>;
  { stepper.retry(clock, step, time) } -> std::same_as<T>;
  stepper.spend(clock, step, time);
  /// Numbers a short stretch of time. Media count the boundaries within one to tell a ray that is stuck.
  { stepper.period(clock) } -> std::same_as<T>;
  { stepper.between_steps(clock) } -> std::same_as<bool>;
};

}  // namespace raytrace::physics
