#pragma once

#include <climits>
#include <cstdint>

#include "physics/integrate/step.hpp"
#include "physics/media/hit.hpp"
#include "physics/phase.hpp"
#include "physics/ray.hpp"

namespace raytrace::physics {

/// The boundaries that a ray has met within its stepper's present period. A ray along the floor of a velocity
/// valley would cross the wall or top there for ever, and one in a corner would bounce for ever.
template <class T>
struct CrossingCount {
  /// A true ray may cross a boundary, come back and cross again in one period: a cubic has three roots.
  static constexpr int most_returns = 4;

  T period = -1;
  int crossings = 0;
  int wall_returns = 0;  ///< crossings straight back, with no event between
  int top_returns = 0;
  Boundary last = Boundary::none;

  RT_INLINE void begin_period(T number) {
    if (number != period) crossings = wall_returns = top_returns = 0;
    period = number;
  }

  RT_INLINE void add(Boundary boundary) {
    const auto undoes = [&](Boundary a, Boundary b) {
      return (last == a && boundary == b) || (last == b && boundary == a);
    };
    if (undoes(Boundary::left, Boundary::right)) ++wall_returns;
    if (undoes(Boundary::above, Boundary::below)) ++top_returns;
    last = boundary;
    ++crossings;
  }

  RT_INLINE bool follows_wall() const { return wall_returns >= most_returns; }
  RT_INLINE bool follows_top() const { return top_returns >= most_returns; }

  /// Whether it has met more boundaries than there are to meet: each block's four sides, and then some for
  /// the multiples of a thin bed.
  RT_INLINE bool is_cornered(int blocks) const {
    constexpr int multiples = 256;
    return crossings > multiples + 4 * blocks;
  }
};

/// Mixes a number into a hash. The multiplier is Knuth's.
RT_INLINE std::uint32_t hashed(std::uint32_t hash, std::uint32_t number) {
  return (hash ^ (hash >> 15U) ^ number) * 2654435761U + 1;
}

/// Mixes in what a wave became at one place, which is a formation or, counted down from -1, a reflector.
RT_INLINE std::uint32_t hashed_contact(std::uint32_t hash, int place, Wave outgoing, bool reflected) {
  return hashed(hash, 8 * place + 2 * static_cast<int>(outgoing) + (reflected ? 1 : 0));
}

/// Where a ray is among the formations and its phase's events, in any dimension. OneLegRoute says what the
/// accessors mean.
template <class T>
struct PhaseRoute : Route<T> {
  int in_formation = 0;
  const Event* event = nullptr;  ///< the next to take
  int events_left = 0;
  int turned_in = INT_MAX;  ///< the formation, if the last event was a turn
  Wave as_wave = Wave::p;
  std::uint32_t legs = 0;
  LegStart began_by = LegStart::shot;
  CrossingCount<T> crossed;

  RT_INLINE Wave wave() const { return as_wave; }
  RT_INLINE int formation() const { return in_formation; }
  RT_INLINE std::uint32_t history() const { return legs; }
  RT_INLINE LegStart leg_start() const { return began_by; }
  RT_INLINE int events_to_take() const { return events_left; }

  RT_INLINE bool next_is(Action action) const { return events_left > 0 && event->action == action; }
  RT_INLINE bool seeks_reflector() const { return events_left > 0 && event->names_reflector(); }
  RT_INLINE bool must_turn_here() const { return next_is(Action::turn) && event->formation == in_formation; }

  /// Whether going on down into a formation would take the ray under the one that it turns in. That holds
  /// after the turn too, unless the next event lies deeper.
  RT_INLINE bool is_too_deep(int next_formation) const {
    if (next_is(Action::turn) && in_formation <= event->formation) return next_formation > event->formation;
    return next_formation > turned_in && !(events_left > 0 && event->deepest_formation() > turned_in);
  }

  RT_INLINE void take_event() {
    assert(events_left > 0);
    turned_in = event->action == Action::turn ? event->formation : INT_MAX;
    ++event;
    --events_left;
    crossed.top_returns = 0;
    crossed.last = Boundary::none;
  }

  /// Starts on a phase, some of whose events may have been taken already.
  RT_INLINE void follow(const Phase& phase, int events_taken) {
    event = phase.events;
    events_left = phase.count;
    as_wave = phase.wave;
    for (int i = 0; i < events_taken; ++i) {
      as_wave = event->wave;
      take_event();
    }
  }

  /// Hashes the new leg into the history. The multiplier is sdbm's.
  RT_INLINE void begin_leg(LegStart how, int facet) {
    constexpr int kinds_of_start = 8;  // room for every LegStart
    began_by = how;
    legs = hashed(legs, (in_formation * kinds_of_start + static_cast<int>(how)) * 65599U + facet);
  }
};

/// Whether a ray may turn from sinking to rising within a step. Under anisotropy that is told by its
/// velocity, of which the step's last rate is only a stage's estimate.
template <class L, class Step, class N = typename Step::N>
RT_INLINE MaskOf<N> may_turn(const Step& step) {
  if constexpr (L::isotropic) {
    const N& pz = step.start.slowness.z;
    return both(pz >= N(0), pz + step.change.slowness.z < N(0));
  } else {
    const auto &first = step.first_rate.position, &last = step.last_rate.position;
    return both(first.z >= N(0), last.z < taxicab_norm(last - first));
  }
}

/// The share of a step at which it does; else `huge`. `rate` is the ray equations.
template <class L, class Step, class Rate, class T = typename Step::N>
RT_INLINE T turning_share(const Step& step, Rate rate) {
  if constexpr (L::isotropic) {
    return step.start.slowness.z >= 0 ? first_closing(step.slowness().z, T(0)) : T{huge<T>};
  } else {
    if (!may_turn<L>(step)) return huge<T>;
    const T first = step.first_rate.position.z,
            last = rate(step.start + step.change, Stage::again).position.z;
    return last < 0 ? first / (first - last) : T{huge<T>};
  }
}

/// The longest that a careful step may be. `gradient()` is that of the velocity where it starts.
template <class Stepper, class Ray, class Gradient, class T = typename Stepper::Real>
RT_INLINE T longest_careful_step(const Stepper& stepper, const Ray& ray, Gradient gradient) {
  if constexpr (Stepper::controls_error) {
    const CrossingCount<T>& crossed = ray.route.crossed;
    return crossed.follows_wall() || crossed.follows_top() ? stepper.brief : huge<T>;
  } else {
    // A thin layer's gradient may be steep, and continued over a whole step would give nonsense. So the
    // velocity may change by only so much, unless that would cut the step into too many parts.
    constexpr T greatest_change = T(0.05);
    constexpr int most_parts = 4096;
    return max(greatest_change / taxicab_norm(gradient()), stepper.duration(ray.clock) / most_parts);
  }
}

}  // namespace raytrace::physics
