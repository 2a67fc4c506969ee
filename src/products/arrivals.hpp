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

/// For `keep: picked`: whether a pick is compared with each of these sorted arrivals.
std::vector<bool> are_picked(const survey::Survey& survey, const std::vector<Arrival>& arrivals);

template <class T>
std::vector<T> chosen_of(const std::vector<T>& all, const std::vector<bool>& is_chosen) {
  std::vector<T> chosen;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (is_chosen[i]) chosen.push_back(all[i]);
  }
  return chosen;
}

/// Appends rows of /arrivals.
void put_arrival_rows(const run::Batch& batch, const std::vector<Arrival>& arrivals);

/// How many pairs of shot and receiver have one of these sorted arrivals.
std::int64_t pairs_reached(const std::vector<Arrival>& arrivals);

/// Tallies the batch's pairs of shot and receiver, of which so many have an arrival.
void count_pairs(const run::Batch& batch, std::int64_t reached);

/// Sorts a batch's arrivals by shot, receiver, phase and time, and writes them and all that the survey makes
/// from them. `synthesizer` is null unless it asks for seismograms.
/// A batch of one shot may come in parts, each with the next of its receivers.
void put_arrivals(const run::Batch& batch, const search::ReceiverRange& receivers,
                  std::vector<Arrival> arrivals, const Synthesizer* synthesizer);

}  // namespace raytrace::products
