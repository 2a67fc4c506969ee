#pragma once

#include <functional>
#include <vector>

#include "products/eikonal/solver.hpp"

namespace raytrace::products {

/// Appends the tables of a batch, whose shots are the sources of `solutions`.
template <int D>
void put_eikonal_tables(const run::Batch& batch, const Solver& solver, const Solutions<D>& solutions,
                        int workers);

/// Sets some of the rays' times, from the place `first` on.
using ReadTimes = std::function<void(std::int64_t first, std::span<float> times)>;

/// Appends /tables/first/t for `fill`: the first ray's time where that is the least, else the solver's.
/// It takes `count` of the batch's places, by shot, phase and node, from `start` on; `read_rays` counts from
/// there.
/// Returns, by place, whether the time is the solver's.
std::vector<bool> put_filled_times(const run::Batch& batch, const Solver& solver, std::int64_t start,
                                   std::int64_t count, const ReadTimes& read_rays);

}  // namespace raytrace::products
