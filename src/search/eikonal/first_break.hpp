#pragma once

#include <vector>

#include "search/eikonal/solution.hpp"

namespace raytrace::search {

/// The least-time path between two points, in the model's coordinates.
template <int D>
struct FirstBreak {
  double time = not_a_number<double>;          ///< NaN if there is none
  Vec<double, D> leaving = {}, arriving = {};  ///< slownesses
  /// From start to end, if it was asked for. Each point has the formation of the leg that leads to it, and
  /// the first that of the leg that follows.
  std::vector<kernels::Waypoint<D>> path;
  bool is_lost = false;  ///< the time is right, but the path was closed by a straight line

  bool exists() const { return time >= 0; }
  /// The same path the other way round, by reciprocity.
  void reverse();
};

/// Where a source's first break is wanted. A table's node names no formation.
template <int D>
struct Goal {
  Site<D> site;
  int source;
};

/// What following one takes on the host, its path aside.
template <int D>
inline constexpr double bytes_a_first_break = sizeof(Goal<D>) + sizeof(kernels::Target<D>) +
                                              sizeof(kernels::Trail<D>) + sizeof(FirstBreak<D>);

/// What its path takes in a model of so many cells across: about a point for each, which is held as it comes
/// and as it goes.
template <int D>
double bytes_a_path(double cells) {
  return 2 * sizeof(kernels::Waypoint<D>) * cells;
}

/// Follows the first break at each goal back to its source.
template <int D>
std::vector<FirstBreak<D>> first_breaks(kernels::Queue& queue, const Solution<D>& solution,
                                        const std::vector<Goal<D>>& goals, bool with_paths);

/// The time that the wave takes along a path, by the model itself and not by the lattice. No path is quicker
/// than the first break, so this bounds its time from above, whatever the solver's error.
template <int D>
double time_along(const std::vector<kernels::Waypoint<D>>& path, const WaveSpeed<D>& speed);

}  // namespace raytrace::search
