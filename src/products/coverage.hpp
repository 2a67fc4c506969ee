#pragma once

#include <vector>

#include "run/ray_set.hpp"

/// Products that follow rays through the cells of a mesh.
namespace raytrace::products {

/// What a worker's maps of /illumination take, with their copies on the way to the writer; 0 if there are
/// none.
double bytes_of_maps(const survey::Survey& survey);

/// /illumination of the rays of `angles`.
run::Stage illumination_stage(const run::Run& run);

/// Adds the rays of arrivals to /illumination.
void illuminate(const run::Batch& batch, const run::RaySet& arrivals);

/// Appends a row of /sensitivity for each ray.
void put_sensitivity(const run::Batch& batch, const run::RaySet& arrivals);

/// In the model's coordinates.
using Polyline = std::vector<Vec<double, 2>>;

/// The same two, for paths that the host holds.
void illuminate(const run::Batch& batch, const std::vector<Polyline>& paths);
void put_sensitivity(const run::Batch& batch, const std::vector<Polyline>& paths);

}  // namespace raytrace::products
