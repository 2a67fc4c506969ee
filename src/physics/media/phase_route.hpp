#pragma once

#include <climits>
#include <cstdint>

#include "physics/media/crossing_count.hpp"
#include "physics/phase.hpp"
#include "physics/ray.hpp"

namespace raytrace::physics {

/// Mixes a number into a hash. The multiplier is Knuth's.
RT_INLINE std::uint32_t hashed(std::uint32_t hash, std::uint32_t number) {
  return (hash ^ (hash >> 15U) ^ number) * 2654435761U + 1;
}

/// Mixes in what a wave became at one place, which is a formation or, counted down from -1, a reflector.
/// The wave and the reflection take the lowest three bits.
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

}  // namespace raytrace::physics
