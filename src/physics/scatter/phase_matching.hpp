#pragma once

#include "physics/laws/law.hpp"
#include "physics/scatter/coefficients.hpp"

/// Q and P across a boundary. The waves that leave must have the incident wave's traveltime along the
/// boundary, to second order in distance; to first order that is Snell's law.
namespace raytrace::physics {

/// The energy that a wave of amplitude 1 carries through a boundary: rho U cos, from the speed U of its ray
/// and the part of that along the normal. With the root of the leaving wave's over the incident one's in each
/// coefficient, the amplitude anywhere is their product times sqrt(rho U at the shot / rho U here) /
/// spreading.
RT_INLINE double energy_flux(const Elastic& rock, double speed, double normal_speed) {
  return rock.density * max(abs(normal_speed), grazing_cosine * speed);
}

/// Where the paraxial ray meets the boundary, against the central ray: how much further along it, how much
/// later, and with how much more tangential slowness.
template <class T>
struct ParaxialIncidence {
  T distance, delay, slowness;
};

/// The part of that slowness which is due to the rock's gradient and the boundary's curvature, not to P.
/// `rate` is the central ray's.
template <class T>
RT_INLINE T slowness_without_P(const Dynamic<T>& ray, const Kinematic<T, 2>& rate,
                               const InterfaceBasis<T>& basis, const ParaxialIncidence<T>& paraxial) {
  const T turning = cross(rate.slowness, normalised(ray.slowness));
  return basis.along(rate.slowness) * paraxial.delay + basis.along(ray.slowness) * turning * ray.Q +
         basis.across(ray.slowness) * basis.curvature * paraxial.distance;
}

/// The wavefront's length for each of the boundary's that the same rays cross. In isotropic rock that is the
/// signed cosine of the ray's angle from the normal.
template <class T>
RT_INLINE T incidence_cosine(const Dynamic<T>& ray, const Kinematic<T, 2>& rate,
                             const InterfaceBasis<T>& basis) {
  const T cosine = basis.across(rate.position) / dot(rate.position, normalised(ray.slowness));
  return std::copysign(max(abs(cosine), T(grazing_cosine)), cosine);
}

template <class L, class T, class Rock>
RT_INLINE Kinematic<T, 2> central_rate(const Dynamic<T>& ray, const Rock& rock) {
  return rate_in<L>(rock, Kinematic<T, 2>{ray.position, ray.slowness});
}

template <class L, class T, class Rock>
RT_INLINE ParaxialIncidence<T> paraxial_incidence(const Dynamic<T>& ray, const Rock& rock,
                                                  const InterfaceBasis<T>& basis) {
  const Kinematic<T, 2> rate = central_rate<L>(ray, rock);
  const T cosine = incidence_cosine(ray, rate, basis);
  const T distance = ray.Q / cosine;
  ParaxialIncidence<T> paraxial = {distance, distance * basis.along(ray.slowness), 0};
  paraxial.slowness = ray.P * cosine + slowness_without_P(ray, rate, basis, paraxial);
  return paraxial;
}

/// Gives a ray that leaves a boundary the Q and P that match the incident wave.
template <class L, class T, class Rock>
RT_INLINE void match_phase(Dynamic<T>& ray, const Rock& rock, const InterfaceBasis<T>& basis,
                           const ParaxialIncidence<T>& paraxial) {
  const Kinematic<T, 2> rate = central_rate<L>(ray, rock);
  const T cosine = incidence_cosine(ray, rate, basis);
  ray.Q = paraxial.distance * cosine;
  ray.P = (paraxial.slowness - slowness_without_P(ray, rate, basis, paraxial)) / cosine;
}

/// Snell's law for a ray, and phase matching for its paraxial ray if it has one. False if no wave leaves.
template <RefractingLaw L, RayState State, class T, class Rock>
RT_INLINE bool leave_interface(State& ray, const InterfaceBasis<T>& basis, const Rock& before,
                               const Rock& after, T side) {
  const State incident = ray;
  if (!L::refract(ray.slowness, basis, before, after, side)) return false;
  if constexpr (State::dynamic)
    match_phase<L>(ray, after, basis, paraxial_incidence<L>(incident, before, basis));
  return true;
}

}  // namespace raytrace::physics
