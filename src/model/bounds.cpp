#include "model/bounds.hpp"

#include "model/fields.hpp"

namespace raytrace::model {
namespace {

/// By then a box's bounds are within 1e-7 of the spline's swing over a cell, so it is as good as zero.
constexpr int most_halvings = 12;

/// A bicubic lies above the least of its 16 Bezier ordinates, of which each corner of the box gives four.
double lower_bound(const Field& spline, const Range& x, const Range& z) {
  double least = std::numeric_limits<double>::infinity();
  for (const bool left : {true, false}) {
    for (const bool upper : {true, false}) {
      const Sample<double, 2> s = sample(spline, left ? x.low : x.high, upper ? z.low : z.high);
      const double u = (left ? 1 : -1) * x.length() / 3;
      const double w = (upper ? 1 : -1) * z.length() / 3;
      least =
          std::min(least, s.value + std::min({0.0, u * s.gradient.x, w * s.gradient.z,
                                              u * s.gradient.x + w * s.gradient.z + u * w * s.hessian.xz}));
    }
  }
  return least;
}

/// Searches a box within one cell.
std::optional<Spot> dip_in(const Field& spline, const Region& region, Range x, Range z, int halvings) {
  x = x.within(region.x());
  if (x.empty()) return std::nullopt;
  z = z.within(region.depths_over(x));
  if (z.empty() || lower_bound(spline, x, z) > 0) return std::nullopt;

  const Spot middle = {x.middle(), z.middle(), value_at(spline, x.middle(), z.middle())};
  const bool inside = region.depths_over({middle.x, middle.x}).holds(middle.z);
  if ((inside && middle.value <= 0) || halvings == most_halvings) return middle;
  for (const Range& half_x : {Range{x.low, middle.x}, Range{middle.x, x.high}}) {
    for (const Range& half_z : {Range{z.low, middle.z}, Range{middle.z, z.high}}) {
      if (const auto dip = dip_in(spline, region, half_x, half_z, halvings + 1)) return dip;
    }
  }
  return std::nullopt;
}

/// Searches the 4 x 4 cells that a coefficient reaches.
std::optional<Spot> dip_around(const Field& spline, const Region& region, std::int64_t ix, std::int64_t iz) {
  const Axis& x = spline.grid->x;
  const Axis& z = spline.grid->z;
  for (std::int64_t i = std::max<std::int64_t>(ix - 2, 0); i < std::min(ix + 2, x.count - 1); ++i) {
    for (std::int64_t k = std::max<std::int64_t>(iz - 2, 0); k < std::min(iz + 2, z.count - 1); ++k) {
      if (const auto dip = dip_in(spline, region, {x.at(i), x.at(i + 1)}, {z.at(k), z.at(k + 1)}, 0))
        return dip;
    }
  }
  return std::nullopt;
}

/// Keeps the lowest of the places that it is shown.
class LowestSpot {
 public:
  LowestSpot(Field Block::*field, Field Block::*minus) : field_(field), minus_(minus) {}

  const Spot& spot() const { return spot_; }

  void look_at(const Block& block, double x, double z) {
    const double value = sample_at(block, x, z).value;
    if (value < spot_.value) spot_ = {x, z, value};
  }

  /// Along a cubic curve a field that is linear in depth is itself a cubic.
  void look_along(const Block& block, const CurvePiece& curve) {
    const auto end = [&](double x) {
      const Sample<double, 2> s = sample_at(block, x, value_at(curve, x));
      return HermiteEnd{x, s.value, s.gradient.x + s.gradient.z * slope_at(curve, x)};
    };
    for (const double x : turning_points(hermite(end(curve.left), end(curve.right)))) {
      look_at(block, x, value_at(curve, x));
    }
  }

 private:
  Sample<double, 2> sample_at(const Block& block, double x, double z) const {
    const Sample<double, 2> a = sample(block.*field_, x, z);
    const Sample<double, 2> b = minus_ != nullptr ? sample(block.*minus_, x, z) : Sample<double, 2>{};
    return {a.value - b.value, a.gradient - b.gradient};
  }

  Field Block::*field_;
  Field Block::*minus_;
  Spot spot_;
};

/// A large grid is thinned to about as many nodes as a small one has.
void look_at_nodes(const Model& model, int layer, const Region& region, const Grid& grid,
                   LowestSpot& search) {
  const auto skip = static_cast<std::int64_t>(
      std::ceil(std::sqrt(static_cast<double>(grid.x.count * grid.z.count) / Grid::max_small_nodes)));
  for (std::int64_t ix = 0; ix < grid.x.count; ix += skip) {
    const double x = grid.x.at(ix);
    const Indices rows = region.rows_at(x, grid.z);
    for (std::int64_t iz = rows.first; iz <= rows.last; iz += skip) {
      search.look_at(model.block_at(layer, x), x, grid.z.at(iz));
    }
  }
}

}  // namespace

std::optional<Spot> find_dip(const Field& spline, const Region& region, const StopRequest& stop) {
  // A B-spline lies between its coefficients, so only those that are not positive need a closer look.
  const std::int64_t stride = spline.grid->stride();
  return std::visit(
      [&](const auto& all) -> std::optional<Spot> {
        for (std::int64_t i = 0; i < std::ssize(all); ++i) {
          if (all[i] > 0) continue;
          stop.throw_if_made();
          if (const auto dip = dip_around(spline, region, i / stride - 1, i % stride - 1)) return dip;
        }
        return std::nullopt;
      },
      spline.grid->values);
}

Spot lowest(const Model& model, int layer, Field Block::*field, Field Block::*minus) {
  const Region region(model, layer);
  const Block& first = model.layers[layer].blocks.front();
  const Grid* grid =
      minus != nullptr && (first.*minus).grid != nullptr ? (first.*minus).grid : (first.*field).grid;
  LowestSpot search(field, minus);
  if (grid != nullptr) {
    look_at_nodes(model, layer, region, *grid, search);
    return search.spot();
  }
  for (const Region::Strip& strip : region.strips()) {
    const Block& block = model.block_at(layer, (strip.left + strip.right) / 2);
    search.look_along(block, strip.top);
    search.look_along(block, strip.bottom);
  }
  return search.spot();
}

}  // namespace raytrace::model
