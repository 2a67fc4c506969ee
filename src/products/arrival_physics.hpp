#pragma once

#include "kernels/aim_job.hpp"
#include "products/arrival.hpp"

namespace raytrace::products {

/// The amplitude, phase and spreading of a two-point ray, and its slowness in the survey's frame.
Arrival arrival_of(const survey::Survey& survey, const kernels::Fan& fan, const kernels::Approximation& ray,
                   const survey::Station& receiver);

}  // namespace raytrace::products
