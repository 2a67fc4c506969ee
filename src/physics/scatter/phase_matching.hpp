#pragma once

#include "physics/laws/isotropic.hpp"

/// Q and P across a boundary. The waves that leave must have the incident wave's traveltime along the
/// boundary, to second order in distance; to first order that is Snell's law.
namespace raytrace::physics {

/// The least cosine of incidence: at 0 itself Q would be infinite, and no energy would cross.
inline constexpr double grazing_cosine = 1e-12;

/// Where the paraxial ray meets the boundary, against the central ray: how much further along it, how much
/// later, and with how much more tangential slowness.
template <class T>
struct ParaxialIncidence {
  T distance, delay, slowness;
};

/// The part of that slowness which is due to the rock's gradient and the boundary's curvature, not to P.
template <class T>
RT_INLINE T slowness_without_P(const Dynamic<T>& ray, const Sample<T, 2>& v, const InterfaceBasis<T>& basis,
                               const ParaxialIncidence<T>& paraxial) {
  const Dynamic<T> rate = Isotropic<2>::rate(ray, v);
  const T gradient_across_ray = cross(v.gradient, ray.slowness);
  return basis.along(rate.slowness) * paraxial.delay -
         basis.along(ray.slowness) * gradient_across_ray * ray.Q +
         basis.across(ray.slowness) * basis.curvature * paraxial.distance;
}

/// The signed cosine of the ray's angle from the normal.
template <class T>
RT_INLINE T incidence_cosine(const Dynamic<T>& ray, const Sample<T, 2>& v, const InterfaceBasis<T>& basis) {
  const T cosine = v.value * basis.across(ray.slowness);
  return std::copysign(max(abs(cosine), T(grazing_cosine)), cosine);
}

template <class T>
RT_INLINE ParaxialIncidence<T> paraxial_incidence(const Dynamic<T>& ray, const Sample<T, 2>& v,
                                                  const InterfaceBasis<T>& basis) {
  const T cosine = incidence_cosine(ray, v, basis);
  const T distance = ray.Q / cosine;
  ParaxialIncidence<T> paraxial = {distance, distance * basis.along(ray.slowness), 0};
  paraxial.slowness = ray.P * cosine + slowness_without_P(ray, v, basis, paraxial);
  return paraxial;
}

/// Gives a ray that leaves a boundary the Q and P that match the incident wave.
template <class T>
RT_INLINE void match_phase(Dynamic<T>& ray, const Sample<T, 2>& v, const InterfaceBasis<T>& basis,
                           const ParaxialIncidence<T>& paraxial) {
  const T cosine = incidence_cosine(ray, v, basis);
  ray.Q = paraxial.distance * cosine;
  ray.P = (paraxial.slowness - slowness_without_P(ray, v, basis, paraxial)) / cosine;
}

/// Snell's law for a ray, and phase matching for its paraxial ray if it has one. False if no wave leaves.
template <RefractingLaw L, RayState State, class T, class Rock>
RT_INLINE bool leave_interface(State& ray, const InterfaceBasis<T>& basis, const Rock& before,
                               const Rock& after, T side) {
  const State incident = ray;
  if (!L::refract(ray.slowness, basis, before, after, side)) return false;
  if constexpr (State::dynamic) match_phase(ray, after, basis, paraxial_incidence(incident, before, basis));
  return true;
}

}  // namespace raytrace::physics
