#pragma once

#include <span>

#include "search/eikonal/strata.hpp"

namespace raytrace::search {

/// A point of a path of straight legs, in cells, and the leg from it to the next.
template <int D>
struct Turn {
  Vec<double, D> at;
  int top = -1;  ///< that it lies on
  int formation = -1;
  double slowness = 0;
};

/// Fermat's principle: slides the inner points of a path along their tops while that saves time, by steps
/// that halve from `step` cells on. The legs may come to leave their formations.
template <int D>
void slide_turns(const Strata<D>& strata, std::span<Turn<D>> path, double step) {
  constexpr double least_step = 0.01;  // of a cell, which costs about its square in time
  constexpr int most_rounds = 40;
  const auto time_by = [&](std::size_t i, const Vec<double, D>& at) {
    return path[i - 1].slowness * norm(strata.to_model(at - path[i - 1].at)) +
           path[i].slowness * norm(strata.to_model(path[i + 1].at - at));
  };
  for (int round = 0; round < most_rounds && step > least_step; ++round) {
    bool moved = false;
    for (std::size_t i = 1; i + 1 < path.size(); ++i) {
      for (int way = 0; way < 2 * (D - 1); ++way) {
        Vec<double, D> at = path[i].at;
        at[way / 2] += way % 2 == 0 ? step : -step;
        at = strata.within_edges(at);
        at = strata.within_edges(at_depth(at, strata.top(path[i].top, at)));
        if (time_by(i, at) >= time_by(i, path[i].at)) continue;
        path[i].at = at;
        moved = true;
      }
    }
    if (!moved) step /= 2;
  }
}

}  // namespace raytrace::search
