#pragma once

#include <cstdint>

#include "math/number.hpp"

namespace raytrace::physics {

/// `s` is SV: in anisotropic rock it moves the ground in the plane of the symmetry axis, and `sh` across
/// that.
enum class Wave : std::int32_t { p, s, sh };
inline constexpr int wave_count = 3;
inline constexpr const char* wave_names[wave_count] = {"P", "S", "SH"};

enum class Action : std::int32_t { reflect, transmit, turn, head };

/// One thing that a phase must do, in its turn.
struct Event {
  Action action;
  int formation;       ///< its top for reflect, transmit and head; its inside for turn; -1 with a reflector
  Wave wave;           ///< the wave from here on, whether or not the event changes it
  int reflector = -1;  ///< of a reflection, in the place of a top
  int reflector_reaches = -1;  ///< the deepest formation that the reflector lies in

  RT_INLINE bool names_reflector() const { return reflector >= 0; }

  /// The deepest formation in which, or at whose top, a ray can take the event.
  RT_INLINE int deepest_formation() const { return names_reflector() ? reflector_reaches : formation; }

  /// Whether the formation's top lies where two formations touch, those between being pinched out. The air is
  /// -1.
  RT_INLINE bool names_top_between(int upper, int lower) const {
    return upper < formation && formation <= lower;
  }
};

/// A view of a phase: the wave that leaves the shot, and its events.
struct Phase {
  Wave wave = Wave::p;
  const Event* events = nullptr;
  int count = 0;
};

}  // namespace raytrace::physics
