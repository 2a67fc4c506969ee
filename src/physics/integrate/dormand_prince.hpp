#pragma once

#include "physics/integrate/stepper.hpp"
#include "physics/integrate/strides.hpp"

namespace raytrace::physics {

/// A step with the pair's own interpolant: the Hermite cubic plus bulge * share^2 (1 - share)^2.
template <RayState State>
struct QuarticStep : Step<State> {
  using N = typename State::Number;

  State bulge;
  State error;  ///< the fifth-order change less the fourth-order one
  N excess;     ///< how many times too long it is

  QuarticStep() = default;
  RT_INLINE QuarticStep(const State& from, const N& length, const State& by, const State& first,
                        const State& last, const State& off_cubic, const State& estimate)
      : Step<State>(from, length, by, first, last),
        bulge(this->copy(off_cubic)),
        error(this->copy(estimate)),
        excess(0) {}

  RT_INLINE static N bump(const N& share) { return square(share - share * share); }
  RT_INLINE State at(const N& share) const { return Step<State>::at(share) + bump(share) * bulge; }
  RT_INLINE State change_at(const N& share) const {
    return Step<State>::change_at(share) + bump(share) * bulge;
  }
};

/// Dormand and Prince's 5(4) pair, whose steps choose their own length (Hairer, Norsett and Wanner, Solving
/// Ordinary Differential Equations I, II.4 to II.6). Only double has the digits for its error estimate.
struct DormandPrince {
  using Real = double;
  template <class State>
  using Step = QuarticStep<State>;
  static constexpr bool controls_error = true;

  template <class N>
  struct Clock {
    N steps, last_step;
    N now, stop_time;
    N length;  ///< of the next step
    N is_cut;  ///< 1 after a step that a boundary cut short, which is yet to be counted
  };

  double tolerance;  ///< a length, over a whole ray
  double size;       ///< the length of such a ray
  /// Seconds. A step of `shortest` stands whatever it errs by, which bounds the work on a ray.
  double shortest, first, longest;
  double brief;  ///< seconds in which a sound ray crosses a boundary and back no more than once
  Strides strides = {};

  /// The stages are a loop, so that the ray equations are compiled once and not seven times.
  template <class State, class Duration, class Rate, class Finish>
  RT_INLINE static auto integrate(const State& start, const Duration& h, Rate rate, Finish finish) {
    constexpr int stages = 7;
    constexpr double a[stages - 1][stages - 1] = {
        {1.0 / 5},
        {3.0 / 40, 9.0 / 40},
        {44.0 / 45, -56.0 / 15, 32.0 / 9},
        {19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
        {9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
        {35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84}};
    State k[stages];
    State change = 0.0 * start;
    RT_ROLLED
    for (int i = 0; i < stages; ++i) {
      k[i] = rate(start + change, Stage::later);
      if (i + 1 == stages) break;
      State sum = a[i][0] * k[0];
      for (int j = 1; j <= i; ++j) sum = sum + a[i][j] * k[j];
      change = h * sum;
    }
    const auto weighted = [&](double w0, double w2, double w3, double w4, double w5, double w6) RT_LAMBDA {
      return h * (w0 * k[0] + w2 * k[2] + w3 * k[3] + w4 * k[4] + w5 * k[5] + w6 * k[6]);
    };
    return finish(
        change, k[0], k[6],
        weighted(-12715105075.0 / 11282082432, 87487479700.0 / 32700410799, -10690763975.0 / 1880347072,
                 701980252875.0 / 199316789632, -1453857185.0 / 822651844, 69997945.0 / 29380423),
        weighted(71.0 / 57600, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525, -1.0 / 40));
  }

  /// A step may err by its share of the tolerance, and an error in its direction counts for what it would
  /// grow to over a whole ray. Media look for boundaries on its cubic, so that must be within the tolerance
  /// too. Each measure goes as the fourth power of the step.
  ///
  /// Paraxial rays have no say, so that a ray takes the same steps with them and without. Strides see to
  /// them.
  template <class State>
  RT_INLINE void judge(Step<State>& step) const {
    using N = typename State::Number;
    const N length = norm(step.change.position), lever = size / norm(step.start.slowness);
    const N of_ray = (norm(step.error.position) + lever * norm(step.error.slowness)) / allowed_over(length);
    const N worst =
        max(of_ray, norm(step.bulge.position) * (Step<Kinematic<double, 2>>::bump(0.5) / tolerance));
    const N excess = max(sqrt(sqrt(worst)), length / strides.at(step.start.position));
    step.excess = select(of_ray < N(double{huge<double>}), excess, N(double{huge<double>}));  // or NaN
  }

  RT_INLINE Clock<double> start(double time) const { return {0, 0, time, time, first, 0}; }

  RT_INLINE static void stop_at(Clock<double>& clock, double time) {
    clock.stop_time = time;
    foresee(clock);
  }

  RT_INLINE static double time(const Clock<double>& clock) { return clock.now; }
  RT_INLINE static double stop_time(const Clock<double>& clock) { return clock.stop_time; }
  RT_INLINE double period(const Clock<double>& clock) const { return std::floor(clock.now / brief); }

  template <class N>
  RT_INLINE static N duration(const Clock<N>& clock) {
    return clock.length;
  }

  template <class N>
  RT_INLINE static N start_of_step(const Clock<N>& clock) {
    return clock.now;
  }

  template <class N>
  RT_INLINE static N end_of_step(const Clock<N>& clock) {
    return clock.now + clock.length;
  }

  template <class State>
  RT_INLINE auto accepts(const Step<State>& step) const {
    using N = typename State::Number;
    return step.excess <= N(1) || step.duration <= N(shortest);
  }

  template <class N, class State, class Mask>
  RT_INLINE void advance(Clock<N>& clock, const Step<State>& step, const Mask& lanes) const {
    clock.steps = select(lanes, clock.steps + N(1), clock.steps);
    clock.now = select(lanes, clock.now + step.duration, clock.now);
    reject(clock, step, lanes);
  }

  /// Gives the next try the length that this one should have had.
  template <class N, class State, class Mask>
  RT_INLINE void reject(Clock<N>& clock, const Step<State>& step, const Mask& lanes) const {
    constexpr double safety = 0.85, most_change = 5;  // Hairer's, near enough
    const N excess = clamp(N(step.excess * (1 / safety)), N(1 / most_change), N(most_change));
    clock.length = select(lanes, clamp(N(step.duration / excess), N(shortest), N(longest)), clock.length);
    foresee(clock);
  }

  RT_INLINE static double time_left_in_step(const Clock<double>& clock) {
    return min(clock.length, clock.stop_time - clock.now);
  }

  /// A hit is found on the cubic, which meets the interpolant at the step's ends. So where the two differ,
  /// the step is taken again to just past the hit.
  template <class State>
  RT_INLINE double retry(Clock<double>& clock, const Step<State>& step, double share_at_hit) const {
    constexpr double near_end = 0.95, just_past = 1.02;
    if (!accepts(step)) {
      reject(clock, step, true);
      return time_left_in_step(clock);
    }
    const bool lands = share_at_hit >= near_end || !(step.bump(share_at_hit) * norm(step.bulge.position) >
                                                     allowed_over(share_at_hit * norm(step.change.position)));
    return lands ? 0 : just_past * share_at_hit * step.duration;
  }

  /// A step that was made shorter than the clock asked says nothing of how long the next may be.
  template <class State>
  RT_INLINE void spend(Clock<double>& clock, const Step<State>& step, double time) const {
    clock.now = time >= clock.stop_time - clock.now ? clock.stop_time : clock.now + time;
    const double is_cut = time < step.duration ? 1 : 0;
    clock.steps += clock.is_cut + (1 - is_cut);
    clock.is_cut = is_cut;
    reject(clock, step, step.duration >= clock.length);
  }

  /// A ray on a boundary needs a careful step, so it tries no smooth one.
  RT_INLINE static bool between_steps(const Clock<double>& clock) { return clock.is_cut == 0; }

 private:
  /// The least share lets a step cross a kink in the rates, where shortening it gains nothing per length.
  template <class N>
  RT_INLINE N allowed_over(const N& length) const {
    constexpr double least_share = 1e-4;
    return tolerance * max(N(length * (1 / size)), N(least_share));
  }

  template <class N>
  RT_INLINE static void foresee(Clock<N>& clock) {
    clock.last_step = select(end_of_step(clock) < clock.stop_time, N(double{huge<double>}), clock.steps);
  }
};

static_assert(Stepper<DormandPrince>);

}  // namespace raytrace::physics
