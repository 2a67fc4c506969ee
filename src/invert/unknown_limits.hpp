#pragma once

#include "invert/algebra.hpp"
#include "survey/survey.hpp"

namespace raytrace::invert {

/// The range of each unknown within which vp keeps to its bounds, and above a vs that the survey gives.
class UnknownLimits {
 public:
  explicit UnknownLimits(const survey::Survey& start);

  Vector nearest_to(const Vector& unknowns) const { return unknowns.cwiseMax(least_).cwiseMin(greatest_); }

  bool holds(std::int64_t node, double value) const {
    return value <= least_[node] || value >= greatest_[node];
  }

  /// 0 for each unknown that is at a limit which `pull` would take it past, else 1.
  Vector free_to_move(const Vector& unknowns, const Vector& pull) const;

 private:
  Vector least_, greatest_;
};

}  // namespace raytrace::invert
