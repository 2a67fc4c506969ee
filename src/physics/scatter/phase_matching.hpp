#pragma once

#include "physics/laws/isotropic.hpp"
#include "physics/scatter/coefficients.hpp"

/// Q and P across a boundary. The waves that leave must have the incident wave's traveltime along the
/// boundary, to second order in distance; to first order that is Snell's law.
namespace raytrace::physics {

/// The least cosine of incidence: at 0 itself Q would be infinite, and no energy would cross.
inline constexpr double grazing_cosine = 1e-12;

/// The energy that a wave of amplitude 1 carries through a boundary: rho v cos. With the root of the leaving
/// wave's over the incident one's in each coefficient, the amplitude anywhere is their product times
/// sqrt(rho v at the shot / rho v here) / spreading.
RT_INLINE double energy_flux(const Elastic& rock, Wave wave, double normal_slowness) {
  const double v = rock.speed(wave);
  return rock.density * v * max(v * abs(normal_slowness), grazing_cosine);
}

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
