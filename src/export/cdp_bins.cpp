#include "export/cdp_bins.hpp"

#include <algorithm>

#include "export/midpoints.hpp"

namespace raytrace::exports {
namespace {

/// The median distance between neighbours, which a gap or a skidded station does not change; 0 for one place.
double usual_interval(std::vector<double> positions) {
  std::sort(positions.begin(), positions.end());
  std::vector<double> intervals;
  for (std::size_t i = 1; i < positions.size(); ++i) {
    if (positions[i] > positions[i - 1]) intervals.push_back(positions[i] - positions[i - 1]);
  }
  return median_of(intervals);
}

}  // namespace

CdpBins::CdpBins(const std::vector<double>& shots, const std::vector<double>& receivers, bool moving) {
  const Midpoints midpoints(shots, receivers, moving);
  first_ = midpoints.least;
  if (midpoints.span == 0) return;
  const double interval = usual_interval(receivers);
  constexpr double most_bins = 1e9;  // their numbers have 32 bits
  width_ = std::max(interval > 0 ? interval / 2 : midpoints.per_shot * usual_interval(shots),
                    midpoints.span / most_bins);
}

std::int64_t CdpBins::number(double midpoint) const { return 1 + bin_of(midpoint, first_, width_); }

}  // namespace raytrace::exports
