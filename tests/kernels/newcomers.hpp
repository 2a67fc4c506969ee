#pragma once

#include "physics/integrate/stepper.hpp"
#include "physics/laws/law.hpp"

/// A law and a stepper that the program does not have. They show that each is one new type, and they reach
/// what the built-in ones do not: several parameters, a ray off its slowness, and rejected steps.
namespace raytrace::newcomers {

/// The Hamiltonian (vh^2 px^2 + vv^2 pz^2) / 2.
struct Elliptical {
  static constexpr int dimension = 2;
  static constexpr int parameters = 2;
  template <class N>
  using Rock = Vec<Sample<N, 2>, 2>;  ///< the speed along each axis

  template <class Parameter>
  static auto rock(Parameter parameter) {
    return Vec<decltype(parameter(0)), 2>(parameter(0), parameter(1));
  }

  template <class N>
  static physics::Kinematic<N, 2> rate(const physics::Kinematic<N, 2>& ray, const Rock<N>& v) {
    const Vec<N, 2>& p = ray.slowness;
    return {{square(v.x.value) * p.x, square(v.z.value) * p.z},
            (-v.x.value * square(p.x)) * v.x.gradient - (v.z.value * square(p.z)) * v.z.gradient};
  }

  template <class N>
  static N phase_speed(const Rock<N>& v, const Vec<N, 2>& normal) {
    return norm(Vec<N, 2>(v.x.value * normal.x, v.z.value * normal.z));
  }

  template <class N>
  static Vec<N, 2> ray_slowness(const Vec<N, 2>& /*slowness*/, const Vec<N, 2>& velocity) {
    return velocity / squared_norm(velocity);
  }

  template <class N>
  static N drift(const Vec<N, 2>& slowness, const Rock<N>& v) {
    return abs(phase_speed(v, slowness) - 1);
  }
};

/// Bogacki and Shampine's 3(2) pair. It halves a step that errs too much, and lengthens the next after any
/// other.
struct Adaptive {
  using Real = double;

  template <class State>
  struct Step : physics::Step<State> {
    State error;

    Step() = default;
    Step(const State& from, const typename State::Number& h, const State& by, const State& first,
         const State& last, const State& estimate)
        : physics::Step<State>(from, h, by, first, last), error(estimate) {}
  };

  template <class N>
  struct Clock {
    N steps, last_step, now, length, stop;
  };

  double tolerance;  ///< a length, for each step
  static constexpr double longest = 0.1;

  template <class State, class Duration, class Rate, class Finish>
  static auto integrate(const State& start, const Duration& h, Rate rate, Finish finish) {
    const State k1 = rate(start);
    const State k2 = rate(start + (0.5 * h) * k1);
    const State k3 = rate(start + (0.75 * h) * k2);
    const State change = h * (2.0 / 9 * k1 + 1.0 / 3 * k2 + 4.0 / 9 * k3);
    const State k4 = rate(start + change);
    return finish(change, k1, k4, h * (-5.0 / 72 * k1 + 1.0 / 12 * k2 + 1.0 / 9 * k3 + -0.125 * k4));
  }

  static Clock<double> start(double time) { return {0, 0, time, longest, time}; }
  static void stop_at(Clock<double>& clock, double time) {
    clock.stop = time;
    foresee(clock);
  }
  static double time(const Clock<double>& clock) { return clock.now; }
  static double stop_time(const Clock<double>& clock) { return clock.stop; }

  template <class N>
  static N duration(const Clock<N>& clock) {
    return clock.length;
  }
  template <class N>
  static N start_of_step(const Clock<N>& clock) {
    return clock.now;
  }
  template <class N>
  static N end_of_step(const Clock<N>& clock) {
    return clock.now + clock.length;
  }

  template <class State>
  auto accepts(const Step<State>& step) const {
    return norm(step.error.position) <= typename State::Number(tolerance);
  }

  template <class N, class State, class Mask>
  static void advance(Clock<N>& clock, const Step<State>& step, const Mask& lanes) {
    clock.steps = select(lanes, clock.steps + N(1), clock.steps);
    clock.now = select(lanes, clock.now + step.duration, clock.now);
    clock.length = select(lanes, min(1.25 * clock.length, N(longest)), clock.length);
    foresee(clock);
  }

  template <class N, class State, class Mask>
  static void reject(Clock<N>& clock, const Step<State>& step, const Mask& lanes) {
    clock.length = select(lanes, 0.5 * step.duration, clock.length);
    foresee(clock);
  }

  static double time_left_in_step(const Clock<double>& clock) {
    return min(clock.length, clock.stop - clock.now);
  }
  static void spend(Clock<double>& clock, double time) {
    const bool whole = time >= time_left_in_step(clock);
    clock.now = min(clock.now + time, clock.stop);
    clock.steps += whole ? 1 : 0;
    clock.length -= whole ? 0 : time;
    foresee(clock);
  }
  static bool between_steps(const Clock<double>& /*clock*/) { return true; }

 private:
  template <class N>
  static void foresee(Clock<N>& clock) {
    clock.last_step = select(end_of_step(clock) < clock.stop, N(huge<double>), clock.steps);
  }
};

static_assert(physics::Law<Elliptical> && physics::Stepper<Adaptive>);

}  // namespace raytrace::newcomers
