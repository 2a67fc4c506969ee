#include "export/map_bins.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

#include "export/midpoints.hpp"

namespace raytrace::exports {
namespace {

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
    constexpr double rounding = 1e-9;  // radians, so that lines along x give bins exactly along it
    const double angle = std::abs(sum) > agreement * count ? std::arg(sum) / 4 : 0;
    return std::abs(angle) < rounding ? 0 : angle;
  }
};

std::vector<double> places_along(const std::vector<MapPoint>& points, const MapPoint& direction) {
  std::vector<double> places(points.size());
  std::ranges::transform(points, places.begin(), [&](const MapPoint& at) { return dot(at, direction); });
  return places;
}

}  // namespace

MapBins::MapBins(const std::vector<MapPoint>& shots, const std::vector<MapPoint>& receivers, bool moving) {
  const Steps of_shots(shots), of_receivers(receivers);
  const double angle = (of_receivers.all.empty() ? of_shots : of_receivers).line_angle();
  along_.direction = {std::cos(angle), std::sin(angle)};
  across_.direction = {-std::sin(angle), std::cos(angle)};
  for (Axis* axis : {&along_, &across_}) {
    const auto [per_shot, least, span] =
        Midpoints(places_along(shots, axis->direction), places_along(receivers, axis->direction), moving);
    axis->first = least;
    std::vector<double> moves = {of_receivers.interval_along(axis->direction) / 2,
                                 per_shot * of_shots.interval_along(axis->direction)};
    std::erase(moves, 0.0);
    // A single line is one bin wide, however its stations stray: the bin reaches well past them all.
    const double width =
        moves.empty() ? std::max({3 * span, of_receivers.usual / 2, 1.0}) : std::ranges::min(moves);
    constexpr double most_bins = 4e4;  // the square has 31 bits
    axis->width = std::max(width, span / most_bins);
    axis->count = 1 + axis->bin((axis->first + span) * axis->direction);
  }
}

std::int64_t MapBins::Axis::bin(const MapPoint& point) const {
  return bin_of(dot(point, direction), first, width);
}

MapBins::Numbers MapBins::numbers(const MapPoint& midpoint) const {
  const std::int64_t line = across_.bin(midpoint), place = along_.bin(midpoint);
  return {line * along_.count + place + 1, line + 1, place + 1};
}

double MapBins::azimuth() const { return std::atan2(along_.direction.x, along_.direction.z) * 180 / pi; }

}  // namespace raytrace::exports
