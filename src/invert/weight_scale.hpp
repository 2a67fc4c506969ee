#pragma once

#include "invert/step_space.hpp"

namespace raytrace::invert {

/// The weights that a step may have, in order from bold to timid: the smoothing rises from `least` to that
/// of the last step, and then the damping rises. So smoothing only falls, and only as far as a goal needs
/// (Occam's inversion: Constable, Parker and Constable, 1987).
struct WeightScale {
  double least_smoothing;
  Weights last;

  Weights boldest() const { return {least_smoothing, last.damping}; }

  /// The most timid that promise a chi2, else the boldest.
  Weights reaching(const StepSpace& space, double chi2) const;
};

/// The damping that shortens the step for these weights to a share of its length, or a little less.
double damping_to_shorten(const StepSpace& space, const Weights& weights, double share);

}  // namespace raytrace::invert
