#pragma once

#include "run/pipeline.hpp"

namespace raytrace::products {

/// A ray whose abs(v abs(p) - 1) ends above this needed a shorter step.
inline constexpr double large_drift = 1e-3;

/// /rays and /paths: one ray for each shot, phase and angle.
run::Stage ray_stage(const run::Run& run);

}  // namespace raytrace::products
