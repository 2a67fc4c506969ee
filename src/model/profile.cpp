#include "model/profile.hpp"

#include <algorithm>
#include <cmath>

#include "model/lines.hpp"

namespace raytrace::model {
namespace {

Axis profile_axis(const Polyline& line, const Range& span, std::int64_t map_cells) {
  constexpr double cells_a_row = 4;  // a corner is rounded off within half a row of it
  constexpr double least_cells =
      2000;  // a corner between distant rows then shifts a time by under 1e-6 of it
  constexpr double most_cells = 1 << 19;  // in all columns; as patches they take 32 MB
  double finest = span.length();
  for (std::size_t i = 1; i < line.z.size(); ++i) {
    if (line.z[i] > line.z[i - 1] && line.z[i] > span.low && line.z[i - 1] < span.high)
      finest = std::min(finest, line.z[i] - line.z[i - 1]);
  }
  const double cells = std::ceil(std::clamp(cells_a_row * span.length() / finest, least_cells,
                                            most_cells / static_cast<double>(map_cells)));
  return {static_cast<std::int64_t>(cells) + 1, span.low, span.length() / cells};
}

}  // namespace

double Polyline::at(double depth) const {
  const auto below = std::ranges::upper_bound(z, depth);
  if (below == z.begin() || below == z.end()) return below == z.end() ? values.back() : values.front();
  const auto i = below - z.begin();
  return std::lerp(values[i - 1], values[i], (depth - z[i - 1]) / (z[i] - z[i - 1]));
}

double Polyline::mean(double top, double bottom) const {
  double sum = 0;
  double upper = top;
  for (auto row = std::ranges::upper_bound(z, top); upper < bottom; ++row) {
    const double lower = row == z.end() ? bottom : std::min(*row, bottom);
    sum += (lower - upper) * at((upper + lower) / 2);
    upper = lower;
  }
  return sum / (bottom - top);
}

/// Each inner node is the mean over its cell, so that a step stays where it is and no thin bed is lost.
Grid profile_nodes(const Polyline& line, const Axis& x, const Axis& y, const Range& span) {
  constexpr std::int64_t patches_a_brick = 4;
  const Axis z = profile_axis(line, span, y.count > 0 ? patches_a_brick : x.count - 1);
  constexpr double rounding = 1e-8;  // of a cell: an end that lies on a step takes the layer's own side
  const double inward = rounding * z.spacing;
  Grid grid(x, y, z, true);
  for (std::int64_t iz = 0; iz < z.count; ++iz) {
    const double value = iz == 0             ? line.at(z.origin + inward)
                         : iz + 1 == z.count ? line.at(z.last() - inward)
                                             : line.mean(z.at(iz) - z.spacing / 2, z.at(iz) + z.spacing / 2);
    for (std::int64_t ix = 0; ix < x.count; ++ix) {
      for (std::int64_t iy = 0; iy < columns_across(grid); ++iy) grid.set(ix, iy, iz, value);
    }
  }
  return grid;
}

}  // namespace raytrace::model
