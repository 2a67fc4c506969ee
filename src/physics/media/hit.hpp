#pragma once

#include <cstdint>

#include "math/cubic.hpp"
#include "math/number.hpp"

namespace raytrace::physics {

/// What can end a step early.
enum class Boundary : std::uint8_t {
  none,
  above,  ///< the top of the ray's layer
  below,  ///< the top of the next layer
  left,   ///< the side of the model, or the wall of a block
  right,
  floor,            ///< the model's bottom edge
  turn,             ///< where a ray that must turn is horizontal
  knot,             ///< where a head wave's refractor changes
  reflector_above,  ///< the one that the ray's next event names, met from below
  reflector_below,
  front,  ///< the side of least y
  back,
  past_reflector,  ///< its level, beside its rectangle
};

/// The first boundary that a step meets.
template <class T>
struct Hit {
  Boundary boundary = Boundary::none;
  T share = huge<T>;  ///< of the step

  RT_INLINE bool met() const { return boundary != Boundary::none; }

  RT_INLINE void consider(Boundary other, T other_share) {
    if (other_share < share) {
      boundary = other;
      share = other_share;
    }
  }
};

/// The share of a step, between two others, at which it passes through a smooth boundary; else `huge`.
/// `gap_at(share)` has the value and the slope of the gap between the two. That gap's Hermite cubic, as
/// accurate as the step itself, finds every dip; Newton's method on the true gap then lands on it.
template <class T, class GapAt>
RT_INLINE T gap_closing(GapAt gap_at, T from, T to, T slack) {
  constexpr int newton_steps = 2;           // each squares an error that starts at the step's own
  constexpr T longest_correction = T(0.1);  // of the span; a longer one means that the ray grazes
  const auto first = gap_at(from);
  const auto last = gap_at(to);
  const T span = to - from;
  const T found = first_closing(
      Cubic<T>::hermite(first.value, last.value - first.value, span * first.slope, span * last.slope), slack);
  if (found > 1) return found;
  T share = from + span * found;
  for (int i = 0; i < newton_steps && found > 0; ++i) {
    const auto gap = gap_at(share);
    if (abs(gap.value) < longest_correction * span * -gap.slope)
      share = clamp(share - gap.value / gap.slope, from, to);
  }
  return share;
}

}  // namespace raytrace::physics
