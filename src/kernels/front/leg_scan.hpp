#pragma once

#include <cstdint>

#include "math/vec.hpp"

namespace raytrace::kernels {

/// Looks for the take-off directions that reach a leg, on a line across the demarcation that they lie beside.
/// Past a critical angle they span less than a front's directions err by, so the first trial may fall on
/// either side. The second lies well outside. Bisection then closes in on where the outcome ceases to be that
/// one's, which takes it through the rays beside the demarcation. All zeros is the state before the first
/// trial.
class LegScan {
 public:
  /// Takes in a trial that went another way, and gives the next. Returns false if there is none.
  RT_INLINE bool next(std::uint32_t outcome, const Vec<float, 3>& inward, Vec<double, 3>& take_off) {
    if (squared_norm(inward) == 0) return false;
    const int trial = trials_++;
    if (trial == 0) {
      origin_ = take_off;
      offset_ = outer_ = -reach;
      outer_outcome_ = outcome;
    } else if (trial == 1 && outcome == outer_outcome_) {
      outer_ = 0;
      offset_ = inner_ = reach;
    } else {
      if (trial == 1) outer_outcome_ = outcome;
      (outcome == outer_outcome_ ? outer_ : inner_) = offset_;
      offset_ = (outer_ + inner_) / 2;
    }
    take_off = normalised(origin_ + offset_ * normalised(vec_cast<double>(inward)));
    return inner_ - outer_ > finest;
  }

 private:
  /// In radians. A front's directions err by up to a thousandth, and the line may cross at a slant.
  static constexpr double reach = 8e-3;
  static constexpr double finest = 1e-9;  ///< under the gap between a front's own twins

  Vec<double, 3> origin_;
  double offset_, outer_, inner_;
  std::uint32_t outer_outcome_;
  int trials_;
};

}  // namespace raytrace::kernels
