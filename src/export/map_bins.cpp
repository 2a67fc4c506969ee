#include "export/map_bins.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <utility>

namespace raytrace::exports {
namespace {

/// 0 if there are none.
double median_of(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values.empty() ? 0 : values[(values.size() - 1) / 2];
}

/// From each station to the next, which is its neighbour in a line but at the line's end.
struct Steps {
  std::vector<MapPoint> all;
  double usual = 0;

  explicit Steps(const std::vector<MapPoint>& stations) {
    std::vector<double> lengths;
    for (std::size_t i = 1; i < stations.size(); ++i) {
      const MapPoint step = stations[i] - stations[i - 1];
      if (norm(step) == 0) continue;
      all.push_back(step);
      lengths.push_back(norm(step));
    }
    usual = median_of(lengths);
  }

  /// 0 if the stations do not advance that way.
  double interval_along(const MapPoint& direction) const {
    constexpr double skid = 0.25;  // of the usual step: less is a station set down beside its line
    std::vector<double> parts;
    for (const MapPoint& step : all) {
      if (const double part = std::abs(dot(step, direction)); part > skid * usual) parts.push_back(part);
    }
    return median_of(parts);
  }

  /// The lines' angle from +x, within 45 degrees; 0 if they have none in common.
  double line_angle() const {
    constexpr double longest = 1.5;    // of the usual step: more is a gap, or the way to the next line
    constexpr double agreement = 0.8;  // that of directions scattered by 10 degrees
    std::complex<double> sum;
    double count = 0;
    for (const MapPoint& step : all) {
      if (norm(step) > longest * usual) continue;
      sum += std::polar(1.0, 4 * std::atan2(step.z, step.x));  // the same for all four ways along a grid
      ++count;
    }
    constexpr double rounding = 1e-9;
    const double angle = std::abs(sum) > agreement * count ? std::arg(sum) / 4 : 0;
    return std::abs(angle) < rounding ? 0 : angle;
  }
};

std::pair<double, double> reach_along(const std::vector<MapPoint>& points, const MapPoint& direction) {
  const auto [least, most] =
      std::ranges::minmax(points, {}, [&](const MapPoint& at) { return dot(at, direction); });
  return {dot(least, direction), dot(most, direction)};
}

}  // namespace

MapBins::MapBins(const std::vector<MapPoint>& shots, const std::vector<MapPoint>& receivers, bool moving) {
  const double per_shot = moving ? 1 : 0.5;  // the midpoint's move
  const Steps of_shots(shots), of_receivers(receivers);
  const double angle = (of_receivers.all.empty() ? of_shots : of_receivers).line_angle();
  along_.direction = {std::cos(angle), std::sin(angle)};
  across_.direction = {-std::sin(angle), std::cos(angle)};
  for (Axis* axis : {&along_, &across_}) {
    const auto [first_shot, last_shot] = reach_along(shots, axis->direction);
    const auto [first_receiver, last_receiver] = reach_along(receivers, axis->direction);
    axis->first = per_shot * first_shot + first_receiver / 2;
    const double span = per_shot * (last_shot - first_shot) + (last_receiver - first_receiver) / 2;
    std::vector<double> moves = {of_receivers.interval_along(axis->direction) / 2,
                                 per_shot * of_shots.interval_along(axis->direction)};
    std::erase(moves, 0.0);
    // A single line is one bin wide, however its stations stray.
    const double width =
        moves.empty() ? std::max({3 * span, of_receivers.usual / 2, 1.0}) : std::ranges::min(moves);
    constexpr double most_bins = 4e4;  // the square has 31 bits
    axis->width = std::max(width, span / most_bins);
    axis->count = 1 + axis->bin((axis->first + span) * axis->direction);
  }
}

std::int64_t MapBins::Axis::bin(const MapPoint& point) const {
  constexpr double rounding = 1e-6;  // of a bin, so that midpoints on an edge all go the same way
  return std::llround((dot(point, direction) - first) / width + rounding);
}

MapBins::Numbers MapBins::numbers(const MapPoint& midpoint) const {
  const std::int64_t line = across_.bin(midpoint), place = along_.bin(midpoint);
  return {line * along_.count + place + 1, line + 1, place + 1};
}

double MapBins::azimuth() const { return std::atan2(along_.direction.x, along_.direction.z) * 180 / pi; }

}  // namespace raytrace::exports
