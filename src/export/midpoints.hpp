#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

/// What the CDP bins of a line and of a map share.
namespace raytrace::exports {

/// The lower of the middle two, so that it is one of the values; 0 if there are none.
inline double median_of(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values.empty() ? 0 : values[(values.size() - 1) / 2];
}

/// Where a survey's midpoints lie along one direction.
struct Midpoints {
  double per_shot;  ///< how far one moves for each unit that its shot does
  double least, span;

  /// `receivers` are offsets from the shot if `moving`, else positions. Neither list is empty.
  Midpoints(const std::vector<double>& shots, const std::vector<double>& receivers, bool moving)
      : per_shot(moving ? 1 : 0.5) {
    const auto [first_shot, last_shot] = std::ranges::minmax(shots);
    const auto [first_receiver, last_receiver] = std::ranges::minmax(receivers);
    least = per_shot * first_shot + first_receiver / 2;
    span = per_shot * (last_shot - first_shot) + (last_receiver - first_receiver) / 2;
  }
};

/// Counts from 0 for the bin whose centre is `first`.
inline std::int64_t bin_of(double midpoint, double first, double width) {
  constexpr double rounding = 1e-6;  // of a bin, so that midpoints on an edge all go the same way
  return std::llround((midpoint - first) / width + rounding);
}

}  // namespace raytrace::exports
