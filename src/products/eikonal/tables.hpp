#pragma once

#include <functional>

#include "products/eikonal/solver.hpp"

namespace raytrace::products {

/// Appends the tables of a batch, whose shots are the sources of `solutions`.
void put_eikonal_tables(const run::Batch& batch, const Solver& solver, const Solutions& solutions,
                        int workers);

/// Sets some of a batch's times, by shot, phase and node, from the place `first` on.
using ReadTimes = std::function<void(std::int64_t first, std::span<float> times)>;

/// Appends /tables/first/t for `fill`: the first ray's time where that is the least, else the solver's.
void put_filled_times(const run::Batch& batch, const Solver& solver, const ReadTimes& read_rays);

}  // namespace raytrace::products
