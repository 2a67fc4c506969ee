#pragma once

#include "trace/pipeline.hpp"

namespace raytrace::products {

/// A ray whose abs(v abs(p) - 1) ends above this needed a shorter step.
inline constexpr double large_drift = 1e-3;

/// /rays and /paths: one ray for each shot, phase and angle.
trace::Stage ray_stage(const trace::Run& run);

}  // namespace raytrace::products
