#include <cmath>

#include "base/parallel.hpp"
#include "model/bezier.hpp"
#include "model/bounds.hpp"

namespace raytrace::model {
namespace {

using Box = Vec<Range, 3>;

/// The depths that the layer takes at a box's corners and middle, which stand for all of it ever better as it
/// shrinks.
Range depths_across(const Region3d& region, const Box& box) {
  Range depths = region.depths_at(box.x.middle(), box.y.middle());
  for (const double x : {box.x.low, box.x.high}) {
    for (const double y : {box.y.low, box.y.high}) depths.take(region.depths_at(x, y));
  }
  return depths;
}

std::optional<Spot> dip_in_box(const Volume& spline, const Region3d& region, const Bezier<3>& bezier,
                               const Box& box, int halvings) {
  // By then the bounds are within 1e-4 of the spline's swing over a cell, so it is as good as zero.
  constexpr int deepest_halving = 7;
  if (bezier.range().low > 0 || box.z.within(depths_across(region, box)).length() <= 0) return std::nullopt;
  const Vec<double, 3> middle = per_axis([](const Range& side) { return side.middle(); }, box);
  const Spot spot = {middle.x, middle.z, spline.at(middle), middle.y};
  const bool inside = region.depths_at(middle.x, middle.y).holds(middle.z);
  if (inside && (spot.value <= 0 || halvings == deepest_halving)) return spot;
  for (int part = 0; halvings < deepest_halving && part < Bezier<3>::parts; ++part) {
    Box half = box;
    for (int axis = 0; axis < 3; ++axis)
      ((part >> axis & 1) != 0 ? half[axis].low : half[axis].high) = middle[axis];
    if (const auto dip = dip_in_box(spline, region, bezier.part(part), half, halvings + 1)) return dip;
  }
  return std::nullopt;
}

std::optional<Spot> dip_in_cell(const Volume& spline, const Region3d& region,
                                const std::array<std::int64_t, 3>& cell) {
  const Grid& grid = *spline.grid;
  const Vec<Axis, 3> axes = {grid.x, grid.y, grid.z};
  Box box = {region.x(), region.y(), region.z()};
  Bezier<3> bezier(grid, cell);
  if (bezier.range().low > 0) return std::nullopt;
  for (int i = 0; i < 3; ++i) {
    const double start = axes[i].at(cell[i]);
    box[i] = box[i].within({start, start + axes[i].spacing});
    if (box[i].length() <= 0) return std::nullopt;
    bezier.narrow(i, (box[i].low - start) / axes[i].spacing, (box[i].high - start) / axes[i].spacing);
  }
  return dip_in_box(spline, region, bezier, box, 0);
}

}  // namespace

std::optional<Spot> find_dip(const Volume& spline, const Region3d& region, const StopRequest& stop) {
  // A B-spline lies between its coefficients, so only the cells that one which is not positive reaches need a
  // closer look.
  const Grid& grid = *spline.grid;
  const auto cells_reached = [](std::int64_t node, const Axis& axis) {
    return Indices{std::max<std::int64_t>(node - 2, 0), std::min(node + 1, axis.count - 2)};
  };
  return std::visit(
      [&](const auto& all) -> std::optional<Spot> {
        std::vector<bool> seen;
        for (std::int64_t i = 0; i < std::ssize(all); ++i) {
          if (all[i] > 0) continue;
          stop.throw_if_made();
          seen.resize(all.size());
          const Indices x = cells_reached(i / grid.x_stride() - 1, grid.x),
                        y = cells_reached(i % grid.x_stride() / grid.stride() - 1, grid.y),
                        z = cells_reached(i % grid.stride() - 1, grid.z);
          for (std::int64_t n = 0; n < x.count() * y.count() * z.count(); ++n) {
            const std::array cell = {x.first + n / z.count() / y.count(), y.first + n / z.count() % y.count(),
                                     z.first + n % z.count()};
            const std::int64_t index = grid.index(cell[0], cell[1], cell[2]);
            if (seen[index]) continue;
            seen[index] = true;
            if (const auto dip = dip_in_cell(spline, region, cell)) return dip;
          }
        }
        return std::nullopt;
      },
      grid.values);
}

Spot lowest(const Model& model, int layer, const Volume& field, const Volume* minus, const Context& context) {
  const Region3d region(model, layer);
  const Volume& finer = minus != nullptr && minus->grid->nodes() >= field.grid->nodes() ? *minus : field;
  const auto look_at = [&](const Vec<double, 3>& point, Spot& spot) {
    const double value = field.at(point) - (minus != nullptr ? minus->at(point) : 0);
    if (value < spot.value) spot = {point.x, point.z, value, point.y};
  };
  Spot least;
  region.for_each_probe(finer, [&](const Vec<double, 3>& point) { look_at(point, least); });
  if (finer.is_linear) return least;

  // A large volume is thinned to about as many nodes as a small one has.
  const Grid& grid = *finer.grid;
  const auto skip = static_cast<std::int64_t>(
      std::ceil(std::cbrt(static_cast<double>(grid.nodes()) / Grid::max_small_nodes)));
  std::vector<Spot> of_sheets((grid.x.count + skip - 1) / skip);
  parallel_for(context.threads, std::ssize(of_sheets), 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t sheet = begin; sheet < end; ++sheet) {
      context.stop.throw_if_made();
      for (std::int64_t iy = 0; iy < grid.y.count; iy += skip) {
        const double x = grid.x.at(sheet * skip), y = grid.y.at(iy);
        const Indices rows = region.rows_at(x, y, grid.z);
        for (std::int64_t iz = rows.first; iz <= rows.last; iz += skip)
          look_at({x, y, grid.z.at(iz)}, of_sheets[sheet]);
      }
    }
  });
  of_sheets.push_back(least);
  return *std::ranges::min_element(of_sheets, {}, &Spot::value);
}

}  // namespace raytrace::model
