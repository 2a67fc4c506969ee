#pragma once

#include "model/rock.hpp"
#include "physics/phase.hpp"
#include "physics/scatter/coefficients.hpp"
#include "survey/survey.hpp"

/// What a receiver's component records of an arriving wave.
namespace raytrace::products {

/// For x, y or z.
inline int axis_of(survey::Component component) {
  return component == survey::Component::x ? 0 : component == survey::Component::y ? 1 : 2;
}

/// How a wave reaches a receiver.
struct Incidence {
  physics::Wave wave = physics::Wave::p;
  Vec<double, 2> slowness = {};
  int sv_sign = 1;  ///< physics::Scattering's
};

/// What a component records of a wave of amplitude 1; z is positive down. Pressure, minus the mean normal
/// stress, is positive in compression and 0 for S. It is relative to the pressure at unit distance from a P
/// shot, so every component has the amplitude's unit, 1/length. Only pressure reads the media.
double component_factor(survey::Component component, const Incidence& incidence,
                        const physics::Elastic& at_shot, const physics::Elastic& at_receiver);

/// What a component records of a wave of amplitude 1 in transversely isotropic rock, as component_factor does
/// in isotropic rock. The ground moves along the Christoffel matrix's eigenvector, to the side that `near`
/// points to.
double anisotropic_factor(survey::Component component, physics::Wave wave, const Vec<double, 3>& axis,
                          const model::RockShape& shape, const Vec<double, 3>& slowness,
                          const Vec<double, 3>& near, const physics::Elastic& at_shot,
                          const physics::Elastic& at_receiver);

}  // namespace raytrace::products
