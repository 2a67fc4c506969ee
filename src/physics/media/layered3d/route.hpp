#pragma once

#include "physics/media/layered3d/layers.hpp"
#include "physics/media/phase_route.hpp"
#include "physics/scatter/displacement.hpp"

namespace raytrace::physics {

/// Where a ray is among the layers in space, each of which is a formation, and what the interfaces have done
/// to it.
template <class T>
struct LayeredRoute3d : PhaseRoute<T> {
  Displacement displacement;
  std::uint32_t contacts = 0;  ///< a hash of what happened where, whatever the phase calls it
  Bounce<3, T> first_bounce;

  /// There are no head waves in space, and no sphere.
  RT_INLINE static bool is_guided() { return false; }
  RT_INLINE static int refractor_side() { return 0; }
  RT_INLINE static T boundary_slope() { return 0; }
  RT_INLINE static void set_boundary_slope(T /*slope*/) {}
};

}  // namespace raytrace::physics
