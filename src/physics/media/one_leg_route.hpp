#pragma once

#include "physics/phase.hpp"
#include "physics/ray.hpp"
#include "physics/scatter/coefficients.hpp"

namespace raytrace::physics {

/// What jobs may ask of any route, answered for a P wave that meets no interface. None of it takes a
/// register.
template <class T, int D>
struct OneLegRoute : Route<T> {
  RT_INLINE static Wave wave() { return Wave::p; }
  RT_INLINE static int formation() { return 0; }
  RT_INLINE static int block() { return 0; }
  /// A hash of the legs so far. Neighbouring rays vary smoothly only if they share a history.
  RT_INLINE static std::uint32_t history() { return 0; }
  RT_INLINE static LegStart leg_start() { return LegStart::shot; }
  RT_INLINE static int events_to_take() { return 0; }
  /// Whether it follows a boundary, and not the ray equations: along a refractor, or round a sphere's core.
  RT_INLINE static bool is_guided() { return false; }
  /// The side of its refractor that a head wave is running in: -1 above, +1 below; 0 for any other ray.
  RT_INLINE static int refractor_side() { return 0; }
  /// Whether it is a head wave that has not yet left its refractor.
  RT_INLINE static bool awaits_head_wave() { return false; }
  /// dz/dx of the last boundary met.
  RT_INLINE static T boundary_slope() { return 0; }
  RT_INLINE static void set_boundary_slope(T /*slope*/) {}
  RT_INLINE static Scattering scattering() { return {}; }
  RT_INLINE static Bounce<D> bounce() { return {}; }
};

}  // namespace raytrace::physics
