#pragma once

#include <vector>

#include "products/arrival.hpp"
#include "products/seismogram.hpp"
#include "run/pipeline.hpp"
#include "search/fan/two_point.hpp"
#include "search/front/two_point3d.hpp"

namespace raytrace::products {

/// The arrivals of some shots and phases whose fans have been searched.
std::vector<Arrival> find_arrivals(const run::Batch& batch, const search::FanRange& range,
                                   const search::FanSearch& fans, search::TwoPointSearch& two_point);
std::vector<Arrival> find_arrivals(const run::Batch& batch, const search::FanRange& range,
                                   const search::FrontSearch& fronts, search::TwoPointSearch3d& two_point);

/// Sorts a batch's arrivals by shot, receiver, phase and time, and writes them and all that the survey makes
/// from them. `synthesizer` is null unless it asks for seismograms.
/// A batch of one shot may come in parts, each with the next of its receivers.
void put_arrivals(const run::Batch& batch, const search::ReceiverRange& receivers,
                  std::vector<Arrival> arrivals, const Synthesizer* synthesizer);

}  // namespace raytrace::products
