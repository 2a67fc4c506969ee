#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "search/eikonal/strata.hpp"

namespace raytrace::search {

/// A vertex of a path of straight legs, in cells, and the leg from it to the next.
template <int D>
struct PathVertex {
  Vec<double, D> at;
  int top = -1;  ///< that it lies on
  int formation = -1;
  double slowness = 0;
};

/// Moves the inner vertex `i` by a step along its top, each way that saves time. Returns whether it moved.
template <int D>
bool slide_vertex(const Strata<D>& strata, std::span<PathVertex<D>> path, std::size_t i, double step) {
  const auto time_by = [&](const Vec<double, D>& at) {
    return path[i - 1].slowness * norm(strata.to_model(at - path[i - 1].at)) +
           path[i].slowness * norm(strata.to_model(path[i + 1].at - at));
  };
  const double before = time_by(path[i].at);
  double least = before;
  for (int way = 0; way < 2 * (D - 1); ++way) {
    Vec<double, D> at = path[i].at;
    at[way / 2] += way % 2 == 0 ? step : -step;
    at = strata.within_edges(at);
    at = strata.within_edges(at_depth(at, strata.top(path[i].top, at)));
    if (const double time = time_by(at); time < least) {
      least = time;
      path[i].at = at;
    }
  }
  return least < before;
}

/// Ray bending: slides the inner vertices of a path along their tops while that saves time, by steps that
/// halve from `step` cells on. The legs may come to leave their formations.
template <int D>
void bend_path(const Strata<D>& strata, std::span<PathVertex<D>> path, double step) {
  constexpr double least_step = 0.01;  // of a cell, which costs about its square in time
  constexpr int most_rounds = 40;
  // A vertex that a step could not move stays until a neighbour has moved. Among thin layers that is most.
  std::vector<std::uint8_t> may_move(path.size(), 1);
  for (int round = 0; round < most_rounds && step > least_step; ++round) {
    bool moved = false;
    for (std::size_t i = 1; i + 1 < path.size(); ++i) {
      if (std::exchange(may_move[i], 0) == 0 || !slide_vertex(strata, path, i, step)) continue;
      may_move[i - 1] = may_move[i] = may_move[i + 1] = 1;
      moved = true;
    }
    if (moved) continue;
    step /= 2;
    std::ranges::fill(may_move, 1);
  }
}

}  // namespace raytrace::search
