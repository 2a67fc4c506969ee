#pragma once

#include <functional>
#include <span>

#include "products/eikonal/solver.hpp"
#include "search/eikonal/first_break.hpp"

namespace raytrace::products {

/// A shot, a receiver and a phase, and their first break once it is found.
struct Pair {
  survey::Station shot, receiver;
  int phase = 0;
  search::FirstBreak found;
};

/// The stations that were solved for, by rising number, and their times.
struct Solved {
  std::span<const survey::Station> sources;
  bool are_receivers = false;
  const Solutions& solutions;
};

/// Finds the first break of each pair whose station is among those solved for.
void follow_pairs(kernels::Queue& queue, const survey::Survey& survey, const Solved& solved,
                  std::span<Pair> pairs);

/// About the most host memory that a pair takes on its way to the writer.
double bytes_a_pair(const survey::Survey& survey);

/// Writes a batch's arrivals and all that the survey makes from them. `find` gets up to `most_pairs` at a
/// time.
void put_eikonal_arrivals(const run::Batch& batch, const Solver& solver, std::int64_t most_pairs,
                          const std::function<void(std::span<Pair>)>& find);

}  // namespace raytrace::products
