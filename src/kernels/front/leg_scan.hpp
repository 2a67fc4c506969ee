#pragma once

#include <cstdint>

#include "math/vec.hpp"

namespace raytrace::kernels {

/// Looks for the take-off directions that reach a leg, on a line across the demarcation that they lie beside.
/// Past a critical angle they span less than a front's directions err by, so the first trial may fall on
/// either side. Trials go out both ways until one has another outcome, and then close in on the demarcation
/// from there, which takes them through the rays beside it. All zeros is the state before the first trial.
class LegScan {
 public:
  /// Takes in a trial that went another way, and gives the next. Returns false if there is none.
  RT_INLINE bool next(std::uint32_t outcome, const Vec<float, 3>& inward, Vec<double, 3>& take_off) {
    if (squared_norm(inward) == 0) return false;
    if (trials_++ == 0) {
      origin_ = take_off;
      outer_outcome_ = outcome;
    } else if (halvings_ > 0) {
      (outcome == outer_outcome_ ? outer_ : inner_) = offset_;
      ++halvings_;
    } else if (outcome != outer_outcome_) {
      (offset_ < 0 ? outer_ : inner_) = offset_;
      if (offset_ < 0) outer_outcome_ = outcome;
      halvings_ = 1;
    }
    if (halvings_ > 0) {
      offset_ = (outer_ + inner_) / 2;
    } else {
      offset_ = trials_ == 1 ? first_offset : offset_ > 0 ? -offset_ : -growth * offset_;
    }
    take_off = normalised(origin_ + offset_ * normalised(vec_cast<double>(inward)));
    return halvings_ <= most_halvings && abs(offset_) <= greatest_offset;
  }

 private:
  /// In radians. A front's directions err by up to a thousandth, and the line may cross at a slant.
  static constexpr double first_offset = 3e-5, growth = 5, greatest_offset = 0.02;
  static constexpr int most_halvings = 20;  ///< leave less than the front's own twins

  Vec<double, 3> origin_;
  double offset_, outer_, inner_;
  std::uint32_t outer_outcome_;
  int trials_, halvings_;
};

}  // namespace raytrace::kernels
