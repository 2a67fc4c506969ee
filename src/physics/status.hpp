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
  running,      ///< never stored
};

RT_INLINE bool left_model(Status status) { return status <= Status::right; }

/// CF flag_meanings for the values 0, 1, ...
inline constexpr const char* status_names[] = {"top",      "bottom",      "left",    "right",  "max_time",
                                               "critical", "subcritical", "no_turn", "corner", "unstable"};

}  // namespace raytrace::physics
