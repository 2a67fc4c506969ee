#pragma once

#include <vector>

#include "products/arrival.hpp"
#include "products/seismogram.hpp"
#include "run/pipeline.hpp"
#include "search/fan/two_point.hpp"

namespace raytrace::products {

/// Appends to /seismograms a trace for each of the batch's shots at each of some receivers. The arrivals are
/// sorted by shot and receiver.
void put_seismograms(const run::Batch& batch, const search::ReceiverRange& range,
                     const std::vector<Arrival>& arrivals, const Synthesizer& synthesizer);

}  // namespace raytrace::products
