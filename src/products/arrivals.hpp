#pragma once

#include <vector>

#include "products/arrival.hpp"
#include "products/seismogram.hpp"
#include "trace/pipeline.hpp"

namespace raytrace::products {

/// Writes a batch's arrivals, sorted as they are stored, and all that the survey makes from them.
/// `synthesizer` is null unless it asks for seismograms.
void put_arrivals(const trace::Batch& batch, std::vector<Arrival> arrivals, const Synthesizer* synthesizer);

}  // namespace raytrace::products
