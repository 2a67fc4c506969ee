#include "model/surfaces.hpp"

#include <cmath>

#include "model/bezier.hpp"
#include "model/fields.hpp"
#include "model/spline.hpp"

namespace raytrace::model {
namespace {

/// The cell that holds a place; the outer ones continue outward.
std::int64_t cell_holding(const Axis& axis, double at) { return nodes_covering(axis, {at, at}).first; }

/// A surface over an area within one of its cells.
Bezier<2> bezier_over(const Field& depth, const Area& area) {
  if (depth.grid == nullptr) {
    const Sample<double, 2> corner = sample(depth, area.x.low, area.y.low);
    return {corner.value, {corner.gradient.x * area.x.length(), corner.gradient.z * area.y.length()}};
  }
  const Axis &x = depth.grid->x, &y = depth.grid->z;
  const std::int64_t ix = cell_holding(x, area.x.middle()), iy = cell_holding(y, area.y.middle());
  Bezier<2> bezier(*depth.grid, {ix, iy});
  const auto narrow = [&](int index, const Axis& axis, std::int64_t cell, const Range& side) {
    if (side.low == axis.at(cell) && side.high == axis.at(cell + 1)) return;
    bezier.narrow(index, (side.low - axis.at(cell)) / axis.spacing,
                  (side.high - axis.at(cell)) / axis.spacing);
  };
  narrow(0, x, ix, area.x);
  narrow(1, y, iy, area.y);
  return bezier;
}

/// The ends of a side, and the nodes of the fields that lie between them by more than rounding.
std::vector<double> walls_along(const Range& side, Axis Grid::*axis,
                                std::initializer_list<const Field*> fields) {
  constexpr double thinnest = 1e-9;  // of the side
  std::vector<double> nodes;
  for (const Field* field : fields) {
    for (std::int64_t i = 0; field->grid != nullptr && i < (field->grid->*axis).count; ++i)
      nodes.push_back((field->grid->*axis).at(i));
  }
  std::ranges::sort(nodes);
  std::vector<double> walls = {side.low};
  for (const double node : nodes) {
    if (std::min(node - walls.back(), side.high - node) > thinnest * side.length()) walls.push_back(node);
  }
  walls.push_back(side.high);
  return walls;
}

/// Calls `visit` with each part of the area in which every field is one polynomial, while it returns true.
template <class Visit>
bool all_tiles(const Area& area, std::initializer_list<const Field*> fields, Visit visit) {
  const std::vector<double> x = walls_along(area.x, &Grid::x, fields),
                            y = walls_along(area.y, &Grid::z, fields);
  for (std::size_t i = 1; i < x.size(); ++i) {
    for (std::size_t j = 1; j < y.size(); ++j) {
      if (!visit(Area{{x[i - 1], x[i]}, {y[j - 1], y[j]}})) return false;
    }
  }
  return true;
}

/// `taken` holds values that the surface takes, and `bounds` gains all that it may, to within the tolerance.
void bound_depths(const Bezier<2>& bezier, double tolerance, int halvings, Range& taken, Range& bounds) {
  taken.take(bezier.at_corners());
  const Range hull = bezier.range();
  if (halvings == 0 || (hull.low >= taken.low - tolerance && hull.high <= taken.high + tolerance))
    return bounds.take(hull);
  for (int i = 0; i < Bezier<2>::parts; ++i)
    bound_depths(bezier.part(i), tolerance, halvings - 1, taken, bounds);
}

bool is_above_floor(const Bezier<2>& bezier, double floor, int halvings) {
  if (bezier.range().low >= floor) return true;
  if (halvings == 0 || bezier.at_corners().low < floor) return false;
  for (int i = 0; i < Bezier<2>::parts; ++i) {
    if (!is_above_floor(bezier.part(i), floor, halvings - 1)) return false;
  }
  return true;
}

bool is_surely_below(const Model& model, const Surface& upper, const Surface& lower) {
  constexpr int halvings = 3;  // doubt only costs the tracer a second look-up
  return lower.shallowest >= upper.deepest ||
         all_tiles(map_of(model), {&upper.depth, &lower.depth}, [&](const Area& tile) {
           return is_above_floor(bezier_over(lower.depth, tile) - bezier_over(upper.depth, tile),
                                 -model.rounding(), halvings);
         });
}

/// The depths that a surface's nodes leave open at a place: those of the nodes around it, and the spline's.
Range depths_near(const Surface& surface, double x, double y) {
  Range depths;
  depths.take(surface.at(x, y));
  const Grid* grid = surface.depth.grid;
  if (grid == nullptr) return depths;
  const auto around = [](const Axis& axis, double at) {
    const Indices node = nodes_in(axis, {at, at});
    return node.count() == 1 ? node : nodes_covering(axis, {at, at});
  };
  const Indices columns = around(grid->x, x), rows = around(grid->z, y);
  for (std::int64_t i = columns.first; i <= columns.last; ++i) {
    for (std::int64_t j = rows.first; j <= rows.last; ++j) depths.take(spline_at_node(*grid, i, j));
  }
  return depths;
}

}  // namespace

Surface plane_surface(double depth, const Vec<double, 2>& slope, const Area& area) {
  Surface plane = {.depth = sloping_field({0, 0, depth, slope.x, 0, 0}, slope.z, 0), .steepest = norm(slope)};
  const Range depths = bezier_over(plane.depth, area).at_corners();
  plane.shallowest = depths.low;
  plane.deepest = depths.high;
  if (depths.length() == 0 && plane.steepest > 0) return plane_surface(depths.low, {0, 0}, area);
  return plane;
}

Surface spline_surface(Grid coefficients, const Area& area, double rounding) {
  constexpr int most_halvings = 10;  // the bounds are then within 1e-6 of a cell's relief
  Surface surface = {.depth = spline_field(std::move(coefficients))};
  const Grid& grid = *surface.depth.grid;
  const auto corner = [&](double x, double y) { return surface.at(x, y); };
  const double first = corner(area.x.low, area.y.low);
  const auto tilt = [&](double last, const Range& side) {
    return std::abs(last - first) > rounding ? (last - first) / side.length() : 0;
  };
  const Vec<double, 2> slope = {tilt(corner(area.x.high, area.y.low), area.x),
                                tilt(corner(area.x.low, area.y.high), area.y)};
  const Surface plane = plane_surface(first - slope.x * area.x.low - slope.z * area.y.low, slope, area);
  if (all_tiles(area, {&surface.depth}, [&](const Area& tile) {
        const Range gap = (bezier_over(surface.depth, tile) - bezier_over(plane.depth, tile)).range();
        return std::max(-gap.low, gap.high) <= rounding;
      }))
    return plane;

  Range taken, bounds;
  const Indices columns = nodes_in(grid.x, area.x), rows = nodes_in(grid.z, area.y);
  for (std::int64_t i = columns.first; i <= columns.last; ++i) {
    for (std::int64_t j = rows.first; j <= rows.last; ++j) taken.take(spline_at_node(grid, i, j));
  }
  all_tiles(area, {&surface.depth}, [&](const Area& tile) {
    const Bezier<2> bezier = bezier_over(surface.depth, tile);
    bound_depths(bezier, rounding, most_halvings, taken, bounds);
    const auto [slope_x, bend_x] = bezier.slope_and_bend(0);
    const auto [slope_y, bend_y] = bezier.slope_and_bend(1);
    const double width = tile.x.length(), breadth = tile.y.length();
    surface.steepest = std::max(surface.steepest, std::hypot(slope_x / width, slope_y / breadth));
    // In a sliver of a cell the second differences are only rounding.
    constexpr double sliver = 1e-3;
    if (width > sliver * grid.x.spacing) surface.bend = std::max(surface.bend, bend_x / square(width));
    if (breadth > sliver * grid.z.spacing) surface.bend = std::max(surface.bend, bend_y / square(breadth));
    surface.bend =
        std::max(surface.bend, std::abs(surface.sample(tile.x.middle(), tile.y.middle()).hessian.xz));
    return true;
  });
  surface.shallowest = bounds.low;
  surface.deepest = bounds.high;
  return surface;
}

std::optional<Spot> find_crossing(const Model& model, const Surface& upper, const Surface& lower) {
  if (lower.shallowest >= upper.deepest) return std::nullopt;
  // Either may have been through float32, and smoothing is true to 6e-6 of the relief.
  constexpr double float32_rounding = 2e-7, smoothing_error = 1e-5;
  const double relief = std::max(upper.deepest - upper.shallowest, lower.deepest - lower.shallowest);
  const double largest =
      std::abs(model.frame.z0) + std::max(std::abs(upper.deepest), std::abs(lower.shallowest));
  Spot worst = {.value = model.rounding() + float32_rounding * largest + smoothing_error * relief};
  const double allowed = worst.value;
  const Area map = map_of(model);
  for (const Surface* surface : {&upper, &lower}) {
    const std::vector<double> along_y = walls_along(map.y, &Grid::z, {&surface->depth});
    for (const double x : walls_along(map.x, &Grid::x, {&surface->depth})) {
      for (const double y : along_y) {
        if (upper.at(x, y) - lower.at(x, y) <= worst.value) continue;
        const double depth = depths_near(lower, x, y).high, rise = depths_near(upper, x, y).low - depth;
        if (rise > worst.value) worst = {x, depth, rise, y};
      }
    }
  }
  return worst.value > allowed ? std::optional(worst) : std::nullopt;
}

int first_bounding_top_of(const Model& model, int layer) {
  const std::vector<Layer3d>& layers = model.layers3d;
  int other = layer == 0 ? 0 : layers[layer - 1].first_bounding_top;
  while (other < layer && is_surely_below(model, layers[other].top, layers[layer].top)) ++other;
  return other;
}

std::pair<Axis, Axis> probed_columns(const Area& area, std::initializer_list<const Surface*> surfaces,
                                     const Grid* volume) {
  constexpr double least_dipping_cells = 16, most_cells = 256;
  const auto axis_over = [&](const Range& side, Axis Grid::*of_surface, Axis Grid::*of_volume) -> Axis {
    double cells = volume == nullptr ? 1 : side.length() / (volume->*of_volume).spacing;
    for (const Surface* surface : surfaces) {
      if (surface == nullptr || surface->steepest == 0) continue;
      const Grid* grid = surface->depth.grid;
      cells = std::max(
          {cells, least_dipping_cells, grid == nullptr ? 0 : side.length() / (grid->*of_surface).spacing});
    }
    cells = std::clamp(std::round(cells), 1.0, most_cells);
    return {static_cast<std::int64_t>(cells) + 1, side.low, side.length() / cells};
  };
  return {axis_over(area.x, &Grid::x, &Grid::x), axis_over(area.y, &Grid::z, &Grid::y)};
}

}  // namespace raytrace::model
