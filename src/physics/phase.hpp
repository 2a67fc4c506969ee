#pragma once

#include <cstdint>

namespace raytrace::physics {

enum class Wave : std::int32_t { p, s };

enum class Action : std::int32_t { reflect, transmit, turn, head };

/// One thing that a phase must do, in its turn.
struct Event {
  Action action;
  int unit;   ///< the named layer: its top for reflect, transmit and head; its inside for turn
  Wave wave;  ///< the wave from here on, whether or not the event changes it
};

/// A view of a phase: the wave that leaves the shot, and its events.
struct Phase {
  Wave wave = Wave::p;
  const Event* events = nullptr;
  int count = 0;
};

}  // namespace raytrace::physics
