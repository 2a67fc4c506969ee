#pragma once

#include <cstdint>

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

}  // namespace raytrace::physics
