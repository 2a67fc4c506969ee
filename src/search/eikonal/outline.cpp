#include <algorithm>
#include <utility>

#include "search/eikonal/parts.hpp"

namespace raytrace::search {
namespace {

/// The corners of a part, down its left side and up its right.
using Outline = std::vector<Vec<double, 2>>;

/// Narrows [from, to] to where the line from `left` at 0 to `right` at 1 is at most `level`.
void keep_at_most(double left, double right, double level, double& from, double& to) {
  if (left <= level && right <= level) return;
  if (left > level && right > level) {
    to = -1;
  } else if (left > level) {
    from = std::max(from, (level - left) / (right - left));
  } else {
    to = std::min(to, (level - left) / (right - left));
  }
}

bool has_area(const Outline& corners) {
  double twice_area = 0;
  for (std::size_t i = 2; i < corners.size(); ++i)
    twice_area += cross(corners[i] - corners[0], corners[i - 1] - corners[0]);
  return twice_area > 0;
}

/// Of what a formation has of one strip and one row; empty if that has no area.
/// Tops do not cross, so every corner is on a side of the strip or of the row.
Outline outline_of_part(const Polylines& lines, int formation, int strip, int row) {
  const auto left = lines.tops_at(strip).subspan(formation);
  const auto right = lines.tops_at(strip + 1).subspan(formation);
  Outline corners;
  const auto add = [&](double share, double z) {
    const double x = to_grain(std::lerp(lines.knot(strip), lines.knot(strip + 1), share));
    const auto same = [&](const Vec<double, 2>& other) { return other.x == x && other.z == z; };
    if (std::none_of(corners.begin(), corners.end(), same)) corners.emplace_back(x, z);
  };
  for (const int side : {0, 1}) {  // down the left and along the bottom, then up the right and along the top
    const auto tops = side == 0 ? left : right;
    const double high = std::max<double>(row, tops[0]), low = std::min<double>(row + 1, tops[1]);
    if (high <= low) {
      add(side, side == 0 ? high : low);
      add(side, side == 0 ? low : high);
    }
    const double level = row + 1 - side;
    double from = 0, to = 1;
    keep_at_most(left[0], right[0], level, from, to);
    keep_at_most(-left[1], -right[1], -level, from, to);
    if (from <= to) {
      add(side == 0 ? from : to, level);
      add(side == 0 ? to : from, level);
    }
  }
  return has_area(corners) ? corners : Outline{};
}

Part<2> polygon_of(Outline corners) {
  Part<2> part = {std::move(corners), {}};
  const auto count = static_cast<int>(part.corners.size());
  part.faces.reserve(count);
  for (int i = 0; i < count; ++i) part.faces.push_back({{i, (i + 1) % count}});
  return part;
}

}  // namespace

void for_each_part(const Polylines& tops, const Vec<int, 2>& cell, const TakePart<2>& take) {
  const auto [first, end] = tops.strips_in(cell.x);
  for (int strip = first; strip < end; ++strip) {
    const std::span<const double> left = tops.tops_at(strip), right = tops.tops_at(strip + 1);
    const auto first_below = [&](std::span<const double> depths) {
      return static_cast<int>(std::upper_bound(depths.begin(), depths.end(), cell.z) - depths.begin());
    };
    int formation = std::max(std::min(first_below(left), first_below(right)) - 1, 0);
    for (; std::min(left[formation], right[formation]) < cell.z + 1; ++formation) {
      if (!tops.is_in(formation, strip)) continue;
      if (Outline corners = outline_of_part(tops, formation, strip, cell.z); !corners.empty())
        take(formation, polygon_of(std::move(corners)));
    }
  }
}

Part<2> whole_square(const Polylines& tops, const Vec<int, 2>& cell, bool parts_above, bool parts_below) {
  const auto [first, last] = tops.strips_in(cell.x);
  Outline corners = {vec_cast<double>(cell)};
  for (int knot = first; knot <= last; knot += parts_below ? 1 : last - first)
    corners.emplace_back(tops.knot(knot), cell.z + 1);
  for (int knot = last; knot > first; knot -= parts_above ? 1 : last - first)
    corners.emplace_back(tops.knot(knot), cell.z);
  return polygon_of(std::move(corners));
}

}  // namespace raytrace::search
