#include "model/region.hpp"

#include <cmath>

#include "model/top.hpp"

namespace raytrace::model {
namespace {

/// A node this close to a place, in spacings, is on it: an origin and spacing typed to seven digits miss by
/// as much.
constexpr double node_rounding = 1e-6;

double position(const Axis& axis, double at) { return (at - axis.origin) / axis.spacing; }

std::int64_t clamped(double index, std::int64_t low, std::int64_t high) {
  return static_cast<std::int64_t>(std::clamp(index, static_cast<double>(low), static_cast<double>(high)));
}

}  // namespace

Indices nodes_in(const Axis& axis, const Range& range) {
  return {clamped(std::ceil(position(axis, range.low) - node_rounding), 0, axis.count),
          clamped(std::floor(position(axis, range.high) + node_rounding), -1, axis.count - 1)};
}

Indices nodes_covering(const Axis& axis, const Range& range) {
  const std::int64_t first =
      clamped(std::floor(position(axis, range.low) + node_rounding), 0, axis.count - 2);
  return {first, clamped(std::ceil(position(axis, range.high) - node_rounding), first + 1, axis.count - 1)};
}

Region::Region(const Model& model, int layer) : height_(model.height), rounding_(model.rounding()) {
  const Top edge = flat_top(model.height, model.width);
  const Top& top = model.layers[layer].top;
  const Top& next = layer + 1 < std::ssize(model.layers) ? model.layers[layer + 1].top : edge;

  std::vector<double> walls;
  for (const Block& block : model.layers[layer].blocks) walls.push_back(block.right);
  for (const Top* curve : {&top, &next}) {
    for (const CurvePiece& piece : curve->pieces) {
      for (const double x : crossings(piece, model.height)) walls.push_back(x);
    }
  }
  const std::vector<double> joins = joins_of({&top, &next}, walls);
  for (std::size_t i = 1; i < joins.size(); ++i) {
    const double left = joins[i - 1];
    const double right = joins[i];
    Strip strip = {left, right, piece_over(top, left, right), piece_over(next, left, right)};
    if (range_of(strip.bottom).middle() > model.height) strip.bottom = piece_over(edge, left, right);
    if (range_of(difference(strip.bottom, strip.top)).high <= rounding_) continue;
    strips_.push_back(strip);
    x_.take({left, right});
  }
  z_ = depths_over(x_);
}

Range Region::depths_over(const Range& x) const {
  Range depths;
  auto strip = std::partition_point(strips_.begin(), strips_.end(),
                                    [&](const Strip& other) { return other.right < x.low - rounding_; });
  for (; strip != strips_.end() && strip->left <= x.high + rounding_; ++strip) {
    const double left = std::clamp(x.low, strip->left, strip->right);
    const double right = std::clamp(x.high, strip->left, strip->right);
    depths.take(range_of(over(strip->top, left, right)));
    depths.take(range_of(over(strip->bottom, left, right)));
  }
  return depths;
}

Indices rows_in(const Axis& rows, Range depths, bool ends_on_a_top) {
  // Twice the rounding, since nodes_in reaches out by it once.
  if (ends_on_a_top) depths.high -= 2 * node_rounding * rows.spacing;
  return depths.empty() ? Indices{} : nodes_in(rows, depths);
}

Indices Region::rows_at(double x, const Axis& rows) const {
  const Range depths = depths_over({x, x});
  return rows_in(rows, depths, depths.high < height_ - rounding_);
}

}  // namespace raytrace::model
