#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "math/vec.hpp"
#include "model/node_grid.hpp"
#include "model/range.hpp"

namespace raytrace::survey {

/// How picks are to be turned into a model.
struct Inversion {
  /// The unknowns: the coefficients of a model::Perturbation on each grid, numbered grid by grid.
  std::vector<model::NodeGrid> grids;
  Vec<double, 3> spacing = {};      ///< of their nodes; `huge` along y in 2-D
  std::optional<double> smoothing;  ///< none: it is chosen
  double chi2 = 0;
  int iterations = 0;
  std::optional<model::Range> bounds;
  bool cuts_start = false;  ///< the survey's vp reaches past the bounds, in the formations that are inverted

  double finest_spacing() const { return min(min(spacing.x, spacing.y), spacing.z); }
  std::int64_t unknowns() const {
    std::int64_t count = 0;
    for (const model::NodeGrid& grid : grids) count += grid.size();
    return count;
  }
};

/// How well one model of an inversion fits the picks.
struct Iterate {
  double rms = 0;  ///< s
  double chi2 = 0;
  std::int64_t unmatched = 0;
  double smoothing = 0;  ///< of the step that led to the model; NaN for the start
};

/// How an inversion went, for its result.
struct InversionReport {
  std::vector<Iterate> iterates;  ///< of the start and each iteration
  double unconstrained = 0;       ///< the share of the inverted ground that no ray passes
};

}  // namespace raytrace::survey
