#include "formats/segy/map_fit.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>

namespace raytrace::formats {
namespace {

struct MapFit {
  MapPoint corner;                ///< where both line numbers are 0
  std::array<MapPoint, 2> steps;  ///< for one more of each number
  double misfit = 0;              ///< the greatest

  MapPoint at(const Bin& bin) const {
    return corner + steps[0] * static_cast<double>(bin.numbers[0]) +
           steps[1] * static_cast<double>(bin.numbers[1]);
  }
};

/// Least squares about the means. Padding traces often have zeros for coordinates, so those take no part.
std::optional<MapFit> fit_map(const std::vector<Bin>& bins, const std::vector<MapPoint>& points) {
  const auto for_each = [&](const auto& visit) {
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (points[i] != MapPoint()) visit(bins[i], points[i]);
    }
  };
  double count = 0, mean_a = 0, mean_b = 0;
  MapPoint mean;
  for_each([&](const Bin& bin, MapPoint point) {
    ++count;
    mean_a += (bin.numbers[0] - mean_a) / count;
    mean_b += (bin.numbers[1] - mean_b) / count;
    mean += (point - mean) / count;
  });
  double aa = 0, ab = 0, bb = 0;
  MapPoint ap, bp;
  for_each([&](const Bin& bin, MapPoint point) {
    const double a = bin.numbers[0] - mean_a;
    const double b = bin.numbers[1] - mean_b;
    aa += a * a;
    ab += a * b;
    bb += b * b;
    ap += a * (point - mean);
    bp += b * (point - mean);
  });
  const double determinant = aa * bb - ab * ab;
  constexpr double rounding = 1e-9;  // of the determinant, where the traces lie along one line
  if (!(determinant > rounding * aa * bb)) return std::nullopt;
  MapFit fit{.steps = {(bb * ap - ab * bp) / determinant, (aa * bp - ab * ap) / determinant}};
  fit.corner = mean - fit.steps[0] * mean_a - fit.steps[1] * mean_b;
  for_each([&](const Bin& bin, MapPoint point) {
    fit.misfit = std::max(fit.misfit, std::abs(point - fit.at(bin)));
  });
  return fit;
}

/// Of the angle between the inlines and the crosslines, from a right one; NaN if either has no length.
double skew_in_degrees(const MapFit& fit) {
  const MapPoint turn = fit.steps[0] * std::conj(fit.steps[1]);
  return std::asin(std::min(std::abs(turn.real()) / std::abs(turn), 1.0)) * 180 / std::numbers::pi;
}

/// Why a fit describes no grid of bins; empty if it does.
std::string doubt_of(const MapFit& fit, const StoredGrid& grid, double resolution) {
  constexpr double most_misfit = 0.5;  // of a bin: further off, a trace belongs to its neighbour
  constexpr double most_skew = 45;     // degrees; skewed bins are rare, and none are as flat as that
  double bin = std::numeric_limits<double>::infinity();
  for (const int kind : {0, 1}) {
    const double extent = std::abs(fit.steps[kind]) * grid.axes[kind].coordinates.back();
    if (extent <= resolution)
      return fmt::format("the trace coordinates are the same on every {}", line_keys[kind]);
    bin = std::min(bin, extent / static_cast<double>(grid.axes[kind].count - 1));
  }
  if (fit.misfit > resolution + most_misfit * bin)
    return fmt::format("the trace coordinates are up to {:.4g} off any regular grid", fit.misfit);
  return skew_in_degrees(fit) < most_skew
             ? ""
             : "by the trace coordinates, inlines and crosslines run the same way";
}

}  // namespace

void place_on_map(StoredGrid& grid, const BinaryFile& file, const SegyLayout& segy,
                  const std::vector<Bin>& bins, const GridRequest& request) {
  const TraceHeader header = segy.traces.header(file, segy.traces.count() / 2);
  const double resolution = coordinate_resolution(header);
  // Whatever a file of revision 0 has in the CDP's bytes, nothing but coordinates would fit a grid.
  std::string doubt;
  std::optional<MapFit> found;
  for (const trace_field::MapPosition& position :
       {trace_field::cdp, trace_field::source, trace_field::group}) {
    const std::optional<MapFit> fit = fit_map(bins, read_map_points(file, segy.traces, bins, position));
    const std::string fault = fit ? doubt_of(*fit, grid, resolution) : "";
    if (doubt.empty()) doubt = fault;
    if (!fit || !fault.empty()) continue;
    found = fit;
    break;
  }
  if (!found || has_angles_for_coordinates(header)) {
    for (StoredAxis& axis : grid.axes) {
      axis.coordinates.clear();
      axis.doubt = has_angles_for_coordinates(header) ? "the trace coordinates are in degrees"
                   : doubt.empty()                    ? "the traces have no coordinates"
                                                      : doubt;
    }
    return;
  }
  grid.outline = {found->corner, found->steps[1] * grid.axes[1].coordinates.back(),
                  found->steps[0] * grid.axes[0].coordinates.back()};
  for (const int kind : {0, 1}) {
    for (double& coordinate : grid.axes[kind].coordinates) coordinate *= std::abs(found->steps[kind]);
    grid.axes[kind].resolution = std::max(resolution, found->misfit);
  }
  constexpr double harmless_skew = 0.1;  // degrees, which change a distance by under 0.1%
  const double shorter = std::min(std::abs(grid.outline->along_x), std::abs(grid.outline->along_y));
  if (const double skew = skew_in_degrees(*found);
      skew > harmless_skew + resolution / shorter * 180 / std::numbers::pi) {
    request.log.warning(
        "{}: the inlines and crosslines are {:.2g} degrees off a right angle, and the model takes them for "
        "square, so its distances differ from the map's; resample the volume if that matters",
        file.path().string(), skew);
  }
}

}  // namespace raytrace::formats
