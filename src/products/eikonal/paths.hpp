#pragma once

#include <span>

#include "products/coverage.hpp"
#include "search/eikonal/first_break.hpp"

/// What is made of a least-time path.
namespace raytrace::products {

/// A first break that has its path, and the lattice that it was found on.
struct LeastTimePath {
  const search::FirstBreak& found;
  const search::Lattice& lattice;
};

/// The integral of dt / q.
double t_star_along(const LeastTimePath& path);

/// With each leg just inside its own formation, so that a head wave's length goes to the refractor's cells.
Polyline<2> polyline_of(const LeastTimePath& path);

/// Appends to /arrival_paths, sampled as the survey asks.
void put_least_time_paths(const run::Batch& batch, std::span<const LeastTimePath> paths);

}  // namespace raytrace::products
