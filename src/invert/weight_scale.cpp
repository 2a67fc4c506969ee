#include "invert/weight_scale.hpp"

#include <algorithm>
#include <cmath>

namespace raytrace::invert {

Weights WeightScale::reaching(const StepSpace& space, double chi2) const {
  constexpr int most_decades = 30;
  constexpr int halvings = 8;  // of a decade, to a percent
  const auto at = [&](double weight) {
    return Weights{std::min(weight, last.smoothing), last.damping + std::max(0.0, weight - last.smoothing)};
  };
  const auto reaches = [&](double weight) { return space.promised_chi2(at(weight)) <= chi2; };
  double weight = least_smoothing, factor = 10;
  if (!reaches(weight)) return boldest();
  for (int i = 0; i < most_decades && reaches(weight * factor); ++i) weight *= factor;
  for (int i = 0; i < halvings; ++i) {
    factor = std::sqrt(factor);
    if (reaches(weight * factor)) weight *= factor;
  }
  return at(weight);
}

double damping_to_shorten(const StepSpace& space, const Weights& weights, double share) {
  constexpr double negligible = 1e-3, overwhelming = 1e30;
  constexpr int halvings = 10;  // of the decades between those, to a tenth
  const double wanted = share * space.length(weights);
  double low = std::max(weights.damping, negligible), high = overwhelming;
  for (int i = 0; i < halvings; ++i) {
    const double middle = std::sqrt(low * high);
    (space.length({weights.smoothing, middle}) > wanted ? low : high) = middle;
  }
  return high;
}

}  // namespace raytrace::invert
