#pragma once

#include <climits>
#include <cstdint>

#include "physics/media/hit.hpp"
#include "physics/media/layered/layers.hpp"
#include "physics/ray.hpp"

namespace raytrace::physics {

/// The boundaries that a ray has met within its present step. A ray along the floor of a velocity valley
/// would cross the wall or top there for ever, and one in a corner would bounce for ever.
template <class T>
struct CrossingCount {
  /// A true ray may cross a boundary, come back and cross again in one step: a cubic has three roots.
  static constexpr int most_returns = 4;

  T step = -1;
  int crossings = 0;
  int wall_returns = 0;  ///< crossings straight back, with no event between
  int top_returns = 0;
  Boundary last = Boundary::none;

  RT_INLINE void begin_step(T number) {
    if (number != step) crossings = wall_returns = top_returns = 0;
    step = number;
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

/// A head wave's run along its refractor.
template <class T>
struct RefractorRun {
  T time_left = -1;  ///< negative for other rays, and once it has left
  int heading = 0;   ///< in x, +1 or -1, while it runs
  int top = 0;       ///< the layer whose top the refractor is
  int slower = 0;    ///< the layer on its other side; -1 is the air
  bool leaves_grazing = false;

  RT_INLINE bool leftward() const { return heading < 0; }
};

/// A ray's way through a sphere's core.
template <class T>
struct CoreCrossing {
  T time_left = 0;
  T speed = 0;  ///< dx/dt; 0 outside the core
};

/// Mixes a number into a hash. The multiplier is Knuth's.
RT_INLINE std::uint32_t hashed(std::uint32_t hash, std::uint32_t number) {
  return (hash ^ (hash >> 15U) ^ number) * 2654435761U + 1;
}

/// Where a ray is among the layers and its phase's events, and what the interfaces have done to it.
/// The ray carries its layer, so rounding never decides which side of an interface it is on.
/// OneLegRoute says what the accessors mean.
template <class T>
struct LayeredRoute : Route<T> {
  int layer = 0;
  int in_block = 0;
  int in_formation = 0;
  const Event* event = nullptr;  ///< the next to take
  int events_left = 0;
  int turned_in = INT_MAX;  ///< the formation, if the last event was a turn
  Wave as_wave = Wave::p;
  std::uint32_t legs = 0;
  LegStart began_by = LegStart::shot;
  bool grazed = false;  ///< its present or last event is a head wave that came or left by grazing
  T slope_met = 0;
  RefractorRun<T> refractor;
  CoreCrossing<T> core;
  CrossingCount<T> crossed;
  Scattering scattered;
  Bounce<2, T> first_bounce;

  RT_INLINE Wave wave() const { return as_wave; }
  RT_INLINE int formation() const { return in_formation; }
  RT_INLINE int block() const { return in_block; }
  RT_INLINE std::uint32_t history() const { return legs; }
  RT_INLINE LegStart leg_start() const { return began_by; }
  RT_INLINE int events_to_take() const { return events_left; }
  RT_INLINE bool on_refractor() const { return refractor.heading != 0; }
  RT_INLINE bool in_core() const { return core.speed != 0; }
  RT_INLINE bool is_guided() const { return on_refractor() || in_core(); }
  RT_INLINE int refractor_side() const { return !on_refractor() ? 0 : refractor.slower < layer ? 1 : -1; }
  RT_INLINE bool awaits_head_wave() const { return refractor.time_left >= 0; }
  RT_INLINE T boundary_slope() const { return slope_met; }
  RT_INLINE void set_boundary_slope(T slope) { slope_met = slope; }
  RT_INLINE Scattering scattering() const { return scattered; }
  RT_INLINE Bounce<2, T> bounce() const { return first_bounce; }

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
    grazed = grazed && event->action == Action::head;
    ++event;
    --events_left;
    crossed.top_returns = 0;
    crossed.last = Boundary::none;
  }

  /// Hashes the new leg into the history. The multiplier is sdbm's.
  RT_INLINE void begin_leg(LegStart how, int facet) {
    constexpr int kinds_of_start = 8;  // room for every LegStart
    began_by = how;
    legs = hashed(legs, (in_formation * kinds_of_start + static_cast<int>(how)) * 65599U + facet);
  }

  RT_INLINE void enter(const Layers<T>& earth, int next_layer, T x, bool heading_left) {
    layer = next_layer;
    in_formation = earth.layers[layer].formation;
    in_block = earth.block_at(layer, x, heading_left);
  }

  /// Of the wave that the ray is, in the block that it is in.
  RT_INLINE Sample<T, 2> velocity_at(const Layers<T>& earth, const Vec<T, 2>& position) const {
    return earth.blocks[in_block].velocity_at(as_wave, position);
  }
};

}  // namespace raytrace::physics
