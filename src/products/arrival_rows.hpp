#pragma once

#include <vector>

#include "products/arrival.hpp"
#include "run/pipeline.hpp"

/// The rows of /arrivals, whichever method found them.
namespace raytrace::products {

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

/// Tallies the batch's pairs of shot and receiver, each as empty until it gets a row.
void count_pairs(const run::Batch& batch);

/// Appends sorted arrivals. Those of one pair must come together.
void put_arrival_rows(const run::Batch& batch, const std::vector<Arrival>& arrivals);

}  // namespace raytrace::products
