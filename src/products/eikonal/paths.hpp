#pragma once

#include <span>

#include "products/coverage.hpp"
#include "search/eikonal/first_break.hpp"

/// What is made of a least-time path.
namespace raytrace::products {

/// A first break that has its path, and the lattice that it was found on.
template <int D>
struct LeastTimePath {
  const search::FirstBreak<D>& found;
  const search::Lattice<D>& lattice;
};

/// The integral of dt / q.
template <int D>
double t_star_along(const LeastTimePath<D>& path);

/// With each leg just inside its own formation, so that a head wave's length goes to the refractor's cells.
template <int D>
Polyline<D> polyline_of(const LeastTimePath<D>& path);

/// Appends to /arrival_paths, sampled as the survey asks.
template <int D>
void put_least_time_paths(const run::Batch& batch, std::span<const LeastTimePath<D>> paths);

}  // namespace raytrace::products
