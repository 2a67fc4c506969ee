#pragma once

#include <span>

#include "products/arrival.hpp"
#include "products/eikonal/least_times.hpp"
#include "search/fan/two_point.hpp"

namespace raytrace::products {

/// Compares each pair's first direct ray with the least time, and tallies the pairs where it is late or
/// missing. `arrivals` are all those of the batch's shots at those receivers.
void count_late_pairs(const run::Batch& batch, const search::ReceiverRange& range,
                      std::span<const Arrival> arrivals, const LeastTimes& least_times);

/// Sums up, at the end of a run.
void warn_of_late_pairs(const Log& log, result::Tally tally);

}  // namespace raytrace::products
