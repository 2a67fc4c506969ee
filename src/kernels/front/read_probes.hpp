#pragma once

#include "kernels/front/compare_edge.hpp"

namespace raytrace::kernels {

/// A ray that was traced to find a demarcation, and what came of it.
struct Probe {
  int slot;
  std::uint32_t history;
  float horizon;
  std::uint32_t fate, last_fate;  ///< by the horizon, and as far as it was traced
  float end_time;                 ///< of its leg
};

struct ReadProbes {
  FrontRays rays;
  Probe* probes;

  RT_INLINE void operator()(int index) const {
    Probe& probe = probes[index];
    const FrontPoint* first = rays.points + probe.slot * std::int64_t{FrontRays::points_a_slot};
    probe.fate = fate_of(first, probe.history, probe.horizon);
    probe.last_fate = fate_of(first, probe.history, huge<float>);
    if (const FrontPoint* leg = find_leg(first, probe.history)) probe.end_time = last_by(leg, huge<float>)->t;
  }
};

}  // namespace raytrace::kernels
