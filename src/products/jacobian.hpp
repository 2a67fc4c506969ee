#pragma once

#include <span>

#include "products/eikonal/paths.hpp"
#include "run/ray_set.hpp"

/// How arrivals' times depend on the unknowns of an inversion. If ln vp changes by a sum of B-splines c_k
/// B_k, then by Fermat's principle the path may be held fixed, and dt/dc_k = -(the integral of B_k dt along
/// it).
namespace raytrace::products {

/// Appends a row of /jacobian for each path.
template <int D>
void put_jacobian(const run::Batch& batch, std::span<const LeastTimePath<D>> paths);

/// The same for each ray.
template <int D>
void put_jacobian(const run::Batch& batch, const run::RaySet<D>& arrivals);

}  // namespace raytrace::products
