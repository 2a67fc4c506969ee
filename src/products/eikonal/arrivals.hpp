#pragma once

#include <functional>
#include <span>

#include "products/eikonal/solver.hpp"
#include "search/eikonal/first_break.hpp"

namespace raytrace::products {

/// A shot, a receiver and a phase, and their first break once it is found.
template <int D>
struct Pair {
  survey::Station shot, receiver;
  int phase = 0;
  search::FirstBreak<D> found;
};

/// The stations that were solved for, by rising number, and their times.
template <int D>
struct Solved {
  std::span<const survey::Station> sources;
  bool are_receivers = false;
  const Solutions<D>& solutions;
};

/// Of a station that is one of some, which come by rising number.
int place_among(std::span<const survey::Station> stations, const survey::Station& station);

/// Finds the first break of each pair. One of its stations must be among those solved for.
template <int D>
void follow_pairs(kernels::Queue& queue, const survey::Survey& survey, const Solved<D>& solved,
                  std::span<Pair<D>* const> pairs);

/// About the most host memory that a pair takes on its way to the writer.
template <int D>
double bytes_a_pair(const survey::Survey& survey);

/// Writes a batch's arrivals and all that the survey makes from them. `find` gets up to `most_pairs` at a
/// time.
template <int D>
void put_eikonal_arrivals(const run::Batch& batch, const Solver& solver, std::int64_t most_pairs,
                          const std::function<void(std::span<Pair<D>>)>& find);

}  // namespace raytrace::products
