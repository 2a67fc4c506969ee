#pragma once

#include "model/rock.hpp"
#include "survey/survey.hpp"

namespace raytrace::products {

/// What a component records of a wave of amplitude 1 in transversely isotropic rock, as component_factor does
/// in isotropic rock. The ground moves along the Christoffel matrix's eigenvector, to the side that `near`
/// points to.
double anisotropic_factor(survey::Component component, physics::Wave wave, const Vec<double, 3>& axis,
                          const model::RockShape& shape, const Vec<double, 3>& slowness,
                          const Vec<double, 3>& near, const physics::Elastic& at_shot,
                          const physics::Elastic& at_receiver);

}  // namespace raytrace::products
