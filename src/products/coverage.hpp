#pragma once

#include "trace/ray_set.hpp"

/// Products that follow rays through the cells of a mesh.
namespace raytrace::products {

/// /illumination of the rays of `angles`.
trace::Stage illumination_stage(const trace::Run& run);

/// Adds the rays of arrivals to /illumination.
void illuminate(const trace::Batch& batch, const trace::RaySet& arrivals);

/// Appends a row of /sensitivity for each ray.
void put_sensitivity(const trace::Batch& batch, const trace::RaySet& arrivals);

}  // namespace raytrace::products
