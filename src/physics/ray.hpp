#pragma once

#include <cstdint>
#include <type_traits>

#include "physics/state.hpp"
#include "physics/status.hpp"

namespace raytrace::physics {

/// A ray's state, summed step by step with compensation (Kahan) if it is in float32.
template <RayState State>
struct Motion {
  State state;
  State lost;  ///< what rounding took off the sums so far

  RT_INLINE void move(const State& change) {
    if constexpr (std::is_same_v<ScalarOf<typename State::Number>, float>) {
      const State owed = change + lost;
      const State moved = state + owed;
      lost = owed - (moved - state);
      state = moved;
    } else {
      state = state + change;
    }
  }
};

/// What began a leg: the stretch of a ray from one interface or event to the next.
enum class LegStart : std::uint8_t {
  shot,
  transmission,
  reflection,
  turn,
  onto_refractor,
  off_refractor,
  into_core,
  out_of_core
};

/// A ray's first reflection; NaN with none. A route holds it in its own precision, to spare a GPU's
/// registers.
template <int D, class T = double>
struct Bounce {
  Vec<T, D> position = T{not_a_number<T>} * Vec<T, D>();
  T tan_incidence = not_a_number<T>;  ///< of the incident ray's angle from the normal
  T coefficient = not_a_number<T>;    ///< the modulus of that of displacement

  RT_INLINE bool happened() const { return !std::isnan(position.x); }
};

/// What only boundaries change. Each medium's route adds to this where the ray is and what it has met.
template <class T>
struct Route {
  T shot_velocity = 0;
  Status status = Status::running;

  RT_INLINE bool running() const { return status == Status::running; }
};

/// One ray: what its equations change, its stepper's clock, and its medium's route.
template <RayState State, class Clock, class MediumRoute>
struct Ray {
  Motion<State> motion;
  Clock clock;
  MediumRoute route;

  RT_INLINE const State& state() const { return motion.state; }
};

}  // namespace raytrace::physics
