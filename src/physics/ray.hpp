#pragma once

#include <cstdint>
#include <type_traits>

#include "math/number.hpp"
#include "physics/equations.hpp"
#include "physics/status.hpp"

namespace raytrace::physics {

/// How a ray starts and when it is to stop, in the model's coordinates.
struct Launch {
  double x = 0;
  double z = 0;
  double angle = 0;  ///< degrees from straight down, toward +x
  double stop_time = 0;
  double glide = -1;  ///< for a head wave, the seconds that it runs along its refractor
  int layer = 0;
  int phase = 0;
  int first_step = 0;  ///< for a ray that starts on a wavefront, not at the shot
};

struct Direction {
  double x, z;
};

/// Exact at multiples of 90 degrees, so that a ray along an edge stays on it.
RT_INLINE Direction direction_of(double degrees) {
  const double quarters = std::rint(degrees / 90);
  const double rest = (degrees - 90 * quarters) * radians_per_degree;
  const double sine = std::sin(rest);
  const double cosine = std::cos(rest);
  const int quarter = static_cast<int>(quarters - 4 * std::floor(quarters / 4));
  const Direction turned = quarter % 2 == 0 ? Direction{sine, cosine} : Direction{cosine, 0 - sine};
  return quarter < 2 ? turned : Direction{0 - turned.x, 0 - turned.z};
}

/// The same direction, in (-180, 180]. Within rounding of straight up it is 180.
RT_INLINE double principal_angle(double degrees) {
  return min(degrees - 360 * std::ceil((degrees - 180 - 1e-6) / 360), 180.0);
}

/// What every step changes. It holds numbers of one type only, so a ray can move in and out of a SIMD lane.
template <class State>
struct Motion {
  using N = typename State::Number;

  State state;
  State lost;   ///< what float32 rounded off the sums so far (Kahan)
  N steps;      ///< whole steps so far; time is taken from this count, not summed
  N last_step;  ///< the step in which the ray is to stop

  RT_INLINE void move(const State& change) {
    const auto add = [](const N& a, const N& b) { return a + b; };
    if constexpr (std::is_same_v<ScalarOf<N>, float>) {
      const State owed = State::map(add, change, lost);
      const State moved = State::map(add, state, owed);
      lost = State::map([](const N& d, const N& after, const N& before) { return d - (after - before); },
                        owed, moved, state);
      state = moved;
    } else {
      state = State::map(add, state, change);
    }
  }
};

/// What began a leg: the stretch of a ray from one interface or event to the next.
enum class Meeting : std::uint8_t { shot, transmission, reflection, turn, refractor, shedding };

/// What only boundaries change. Each medium's route adds what it needs to this.
template <class T>
struct Route {
  T part = 0;       ///< time already spent in the present step
  T last_part = 0;  ///< time to spend in the last step
  T stop_time = 0;
  T shot_velocity = 0;
  Status status = Status::running;

  RT_INLINE bool running() const { return status == Status::running; }
};

template <class Medium, class State>
struct Ray {
  using T = typename Medium::Real;

  Motion<State> motion;
  typename Medium::Route route;

  RT_INLINE void stop_at(double time, double step) {
    const double whole = std::floor(time / step + 1e-9);
    const double rest = time - whole * step;
    motion.last_step = static_cast<T>(whole);
    route.last_part = static_cast<T>(rest > 1e-9 * step || whole == 0 ? rest : 0);
    route.stop_time = static_cast<T>(time);
  }

  RT_INLINE T time(T step) const {
    return route.status == Status::max_time ? route.stop_time : motion.steps * step + route.part;
  }
};

enum class Boundary : std::uint8_t { none, above, below, left, right, floor, turn, knot };

/// The first boundary that a step meets.
template <class T>
struct Hit {
  Boundary boundary = Boundary::none;
  T share = huge<T>;  ///< of the step

  RT_INLINE void consider(Boundary other, T other_share) {
    if (other_share < share) {
      boundary = other;
      share = other_share;
    }
  }
};

}  // namespace raytrace::physics
