#include "export/cdp_bins.hpp"

#include <algorithm>
#include <cmath>

namespace raytrace::exports {
namespace {

/// The median distance between neighbours, which a gap or a skidded station does not change; 0 for one place.
double usual_interval(std::vector<double> positions) {
  std::sort(positions.begin(), positions.end());
  std::vector<double> intervals;
  for (std::size_t i = 1; i < positions.size(); ++i) {
    if (positions[i] > positions[i - 1]) intervals.push_back(positions[i] - positions[i - 1]);
  }
  std::sort(intervals.begin(), intervals.end());
  return intervals.empty() ? 0 : intervals[(intervals.size() - 1) / 2];
}

}  // namespace

CdpBins::CdpBins(const std::vector<double>& shots, const std::vector<double>& receivers, bool moving) {
  const double per_shot = moving ? 1 : 0.5;  // the midpoint's move
  const auto [first_shot, last_shot] = std::ranges::minmax(shots);
  const auto [first_receiver, last_receiver] = std::ranges::minmax(receivers);
  first_ = per_shot * first_shot + first_receiver / 2;
  const double span = per_shot * (last_shot - first_shot) + (last_receiver - first_receiver) / 2;
  if (span == 0) return;
  const double interval = usual_interval(receivers);
  constexpr double most_bins = 1e9;  // their numbers have 32 bits
  width_ = std::max(interval > 0 ? interval / 2 : per_shot * usual_interval(shots), span / most_bins);
}

std::int64_t CdpBins::number(double midpoint) const {
  constexpr double rounding = 1e-6;  // of a bin, so that midpoints on an edge all go the same way
  return 1 + std::llround((midpoint - first_) / width_ + rounding);
}

}  // namespace raytrace::exports
