#pragma once

#include <cstdint>

#include "math/complex.hpp"
#include "math/vec.hpp"
#include "physics/phase.hpp"

namespace raytrace::physics {

/// The medium on one side of an interface. A vs of 0 is a fluid; a density of 0 is the vacuum above a
/// free surface, whose velocities are not read.
struct Elastic {
  double vp, vs, density;
  bool anisotropic = false;  ///< the speeds are then those along the axis, and no coefficient is computed

  RT_INLINE double speed(Wave wave) const { return wave == Wave::p ? vp : vs; }
  RT_INLINE double impedance(Wave wave) const { return density * speed(wave); }
};

/// Cosine of the angle from the normal. Past the critical angle it is positive imaginary, so that the
/// wave dies away under exp(-i w t). It stops short of 0, which leaves 0/0 at grazing incidence its limit.
RT_INLINE Complex<double> cosine_from_sine(double sine) {
  constexpr double least_squared = 1e-30;  // under the rounding of any sine near 1
  const double squared = (1 - sine) * (1 + sine);
  const double size = sqrt(max(abs(squared), least_squared));
  return squared >= 0 ? Complex<double>{size, 0} : Complex<double>{0, size};
}

RT_INLINE Complex<double> unknown_coefficient() { return {not_a_number<double>, not_a_number<double>}; }

/// The displacement coefficient of a plane P or SV wave that comes through `here`, from above or below, with
/// slowness p >= 0 along the interface; 0 for a wave that its medium cannot carry.
///
/// Aki and Richards' closed form, in their letters. F, G and H are multiplied through by the S
/// velocities that divide them, after which the same lines hold for a fluid and for the vacuum.
RT_INLINE Complex<double> p_sv_coefficient(const Elastic& here, const Elastic& beyond, double p,
                                           Wave incident, Wave outgoing, bool reflected) {
  using C = Complex<double>;
  assert(!(p < 0));
  if (here.anisotropic || beyond.anisotropic) return unknown_coefficient();
  const bool vacuum = beyond.density == 0;
  const double vp1 = here.vp, vs1 = here.vs;
  const double vp2 = vacuum ? vp1 : beyond.vp, vs2 = vacuum ? 0 : beyond.vs;
  const bool from_p = incident == Wave::p, to_p = outgoing == Wave::p;
  if ((vacuum && !reflected) || (!from_p && vs1 == 0) || (!to_p && (reflected ? vs1 : vs2) == 0))
    return {0, 0};

  const C xi1 = cosine_from_sine(p * vp1) * (1 / vp1);  // P slownesses along the normal
  const C xi2 = cosine_from_sine(vacuum ? 0 : p * vp2) * (1 / vp2);
  const C cos1 = cosine_from_sine(p * vs1);  // of the S waves
  const C cos2 = cosine_from_sine(p * vs2);
  const double d = 2 * (beyond.density * square(vs2) - here.density * square(vs1));
  const double b = beyond.density - d * p * p;
  const double c = here.density + d * p * p;
  const double a = b - here.density;

  const C e = b * xi1 + c * xi2;
  const C f = vs1 == 0 && vs2 == 0 ? C{1, 0} : b * vs2 * cos1 + c * vs1 * cos2;
  const C g = a * vs2 - d * (xi1 * cos2);
  const C h = a * vs1 - d * (xi2 * cos1);
  const C determinant = e * f + p * p * (g * h);

  C numerator;
  if (!reflected) {
    const C leaving = from_p ? (to_p ? f : p * h) : (to_p ? -p * g : e);
    numerator = (2 * here.density / (to_p ? vp2 : 1)) * (from_p ? vp1 * xi1 : vs1 * cos1) * leaving;
  } else if (from_p != to_p) {
    numerator = -2 * p * (from_p ? vp1 * xi1 : vs1 / vp1 * cos1) * (a * b * vs2 + c * d * (xi2 * cos2));
  } else if (from_p) {
    numerator = (b * xi1 - c * xi2) * f - p * p * ((a * vs2 + d * (xi1 * cos2)) * h);
  } else {
    numerator = p * p * ((a * vs1 + d * (xi2 * cos1)) * g) - (b * vs2 * cos1 - c * vs1 * cos2) * e;
  }
  return numerator / determinant;
}

/// The same for SH, which stays SH, and which a fluid or the vacuum reflects whole.
RT_INLINE Complex<double> sh_coefficient(const Elastic& here, const Elastic& beyond, double p,
                                         bool reflected) {
  if (here.anisotropic || beyond.anisotropic) return unknown_coefficient();
  const Complex<double> near = here.impedance(Wave::s) * cosine_from_sine(p * here.vs);
  const Complex<double> far = beyond.impedance(Wave::s) * cosine_from_sine(p * beyond.vs);
  if (here.vs == 0 || (!reflected && beyond.impedance(Wave::s) == 0)) return {0, 0};
  return (reflected ? near - far : 2.0 * near) / (near + far);
}

/// In the plane, where SH is on its own.
RT_INLINE Complex<double> coefficient(const Elastic& here, const Elastic& beyond, double p, Wave incident,
                                      Wave outgoing, bool reflected) {
  assert((incident == Wave::sh) == (outgoing == Wave::sh));
  return incident == Wave::sh ? sh_coefficient(here, beyond, p, reflected)
                              : p_sv_coefficient(here, beyond, p, incident, outgoing, reflected);
}

/// Aki and Richards count SV motion as positive when its part along the interface points the way the
/// wave travels. That direction is this sign times the ray's own normal, (pz, -px) / abs(p). The slowness
/// is resolved along the tangent (1, slope) and the downward normal (-slope, 1).
RT_INLINE int sv_handedness(double tangential_slowness, double normal_slowness) {
  return (tangential_slowness < 0) == (normal_slowness < 0) ? 1 : -1;
}

/// What the interfaces so far have done to a wave. The ground moves by `product` along the ray for P, and
/// by `product * sv_sign` along the ray's normal (pz, -px) / abs(p) for S.
///
/// Start with `at_shot`, call `scatter` at every interface and report the phase of `product` as it is: no
/// sign is due at the receiver. A direct S wave then has phase 0 even if it turns, and any phase has the
/// plain product of the coefficients unless an S leg changes hand (by turning, or between unlike dips)
/// before it converts to P. Only the x and z components of a seismogram need `sv_sign`.
struct Scattering {
  Complex<double> product = {1, 0};
  int sv_sign = 1;
  std::uint32_t contacts = 0;  ///< a hash of what happened where, whatever the phase calls it

  /// An S source moves the ground as Aki and Richards' wave does at a flat interface.
  RT_INLINE static Scattering at_shot(const Vec<double, 2>& direction) {
    return {{1, 0}, sv_handedness(direction.x, direction.z)};
  }

  /// `tangential` and `normal` are the incident wave's slowness, signed as for sv_handedness.
  RT_INLINE void scatter(const Elastic& here, const Elastic& beyond, double tangential, double normal,
                         Wave incident, Wave outgoing, bool reflected) {
    scatter(coefficient(here, beyond, abs(tangential), incident, outgoing, reflected), tangential, normal,
            incident, outgoing, reflected);
  }

  /// The same with a coefficient that is given, in Aki and Richards' convention.
  RT_INLINE void scatter(const Complex<double>& factor, double tangential, double normal, Wave incident,
                         Wave outgoing, bool reflected) {
    product = product * factor;
    const int hand = sv_handedness(tangential, normal);
    if (incident == Wave::p) {
      sv_sign = hand;
    } else if (outgoing == Wave::p && sv_sign != hand) {
      product = -product;
    }
    if (reflected) sv_sign = -sv_sign;
  }
};

}  // namespace raytrace::physics
