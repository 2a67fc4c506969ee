#pragma once

#include "math/vec.hpp"
#include "physics/media/hit.hpp"

/// What keeps careful steps sound among layers that are thin, or that a ray runs along.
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
