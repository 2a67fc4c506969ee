#pragma once

#include <cstdint>

#include "math/number.hpp"

namespace raytrace::physics {

/// Why a ray ended. The numbers are part of the result format.
enum class Status : std::uint8_t {
  top,
  bottom,
  left,
  right,
  max_time,
  critical,     ///< the wave asked for does not exist beyond an interface, or at the shot
  subcritical,  ///< met the refractor of a head wave too steeply to run along it
  no_turn,      ///< went deeper than the layer of its turn
  corner,       ///< ran exactly into a corner, from which no single ray leaves
  unstable,     ///< the step is far too long for the model here
  front,        ///< the side of least y
  back,
  running,  ///< never stored
};

RT_INLINE bool left_model(Status status) {
  return status <= Status::right || status == Status::front || status == Status::back;
}

/// CF flag_meanings for the values 0, 1, ...
inline constexpr const char* status_names[] = {"top",      "bottom",   "left",        "right",
                                               "max_time", "critical", "subcritical", "no_turn",
                                               "corner",   "unstable", "front",       "back"};
/// A 2-D result lists only the first so many.
inline constexpr int statuses_in_2d = 10;

}  // namespace raytrace::physics
