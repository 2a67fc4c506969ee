#pragma once

#include <vector>

#include "kernels/front/front_tube.hpp"
#include "search/front/ray_pool.hpp"

namespace raytrace::search {

/// The search for where two rays part ways, along the chord between two of their points.
struct Cut {
  static constexpr int probes_a_round = 3;

  int fan, first_point, second_point;
  kernels::FrontVerdict verdict;
  /// Rays from these shares of the chord go different ways.
  double last_like = 0, first_unlike = 1;
  bool is_jump = true;  ///< else the rays between change quickly, but smoothly
};

/// Narrows the shares of each. It takes up to `probes_a_round` slots a cut.
void find_demarcations(kernels::Queue& queue, const FanSettings& settings, RayPool& pool,
                       std::vector<Cut>& cuts);

}  // namespace raytrace::search
