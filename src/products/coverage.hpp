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
template <int D>
void illuminate(const run::Batch& batch, const run::RaySet<D>& arrivals);

/// Appends a row of /sensitivity for each ray.
template <int D>
void put_sensitivity(const run::Batch& batch, const run::RaySet<D>& arrivals);

/// In the model's coordinates.
template <int D>
using Polyline = std::vector<Vec<double, D>>;

/// The same two, for paths that the host holds.
template <int D>
void illuminate(const run::Batch& batch, const std::vector<Polyline<D>>& paths);
template <int D>
void put_sensitivity(const run::Batch& batch, const std::vector<Polyline<D>>& paths);

}  // namespace raytrace::products
