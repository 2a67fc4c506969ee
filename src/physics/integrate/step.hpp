#pragma once

#include "math/cubic.hpp"
#include "physics/state.hpp"

namespace raytrace::physics {

/// Where a stepper asks for a rate: anywhere on a step, or again at the time of the last rate that it asked
/// for, and so within the square of the step of that place. A medium need not look for its cell again there.
enum class Stage { later, again };

/// One step of a ray and its dense output: the Hermite cubic with the given rates at its ends. A place on it
/// is a `share` of the duration, from 0 to 1. Media look for boundaries on this cubic, and jobs for samples.
template <RayState State>
struct Step {
  using N = typename State::Number;
  static constexpr int D = State::dimension;

  State start, change, first_rate, last_rate;
  N duration;
  N start_time;
  N end_time;  ///< before start_time + duration if a boundary cuts the step short

  Step() = default;
  /// Leaves the times for the caller to set.
  RT_INLINE Step(const State& from, const N& length, const State& by, const State& first, const State& last)
      : start(copy(from)),
        change(copy(by)),
        first_rate(copy(first)),
        last_rate(copy(last)),
        duration(length) {}

  RT_INLINE N share_at(const N& time) const { return (time - start_time) / duration; }

  RT_INLINE State at(const N& share) const {
    return State::map([&](const auto&... terms) RT_LAMBDA { return cubic(terms...)(share); }, start, change,
                      first_rate, last_rate);
  }

  /// at(share) - start, without the rounding of that difference.
  RT_INLINE State change_at(const N& share) const {
    return State::map([&](const auto&... terms) RT_LAMBDA { return cubic(0, terms...)(share); }, change,
                      first_rate, last_rate);
  }

  /// Each coordinate against the share.
  RT_INLINE Vec<Cubic<N>, D> position() const { return cubics_of(&State::position); }
  RT_INLINE Vec<Cubic<N>, D> slowness() const { return cubics_of(&State::slowness); }

  RT_INLINE State rate_at(const N& share) const {
    return State::map([&](const auto&... terms)
                          RT_LAMBDA { return cubic(0, terms...).slope(share) / duration; },
                      change, first_rate, last_rate);
  }

  /// A bound on how far each coordinate leaves its chord. Each end's excess slope is weighted by
  /// u (1 - u)^2 or its mirror image, whose greatest value is 4/27.
  RT_INLINE Vec<N, D> sag() const {
    const auto bound = [&](const N& by, const N& first, const N& last) RT_LAMBDA {
      return ScalarOf<N>(4.0 / 27) * (abs(duration * first - by) + abs(duration * last - by));
    };
    return per_axis(bound, change.position, first_rate.position, last_rate.position);
  }

 protected:
  /// Number by number: GCC copies a whole packet's state through the stack, in pieces smaller than its
  /// registers.
  RT_INLINE static State copy(const State& state) {
    return State::map([](const N& number) RT_LAMBDA { return number; }, state);
  }

 private:
  RT_INLINE Cubic<N> cubic(const N& from, const N& by, const N& first, const N& last) const {
    return Cubic<N>::hermite(from, by, duration * first, duration * last);
  }

  RT_INLINE Vec<Cubic<N>, D> cubics_of(Vec<N, D> State::*part) const {
    return per_axis([&](const auto&... terms) RT_LAMBDA { return cubic(terms...); }, start.*part,
                    change.*part, first_rate.*part, last_rate.*part);
  }
};

}  // namespace raytrace::physics
