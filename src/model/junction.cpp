#include "model/junction.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/rock.hpp"
#include "model/top.hpp"

namespace raytrace::model {
namespace {

/// Degrees. The slopes of tops that touch along a stretch differ by rounding, which is less.
constexpr double thinnest_sector = 1e-7;

/// The layer over a point, past all the tops that pass through it; -1 is the air.
int layer_past_tops(const Model& model, const Vec<double, 2>& point, int layer) {
  while (layer >= 0 && depth_at(model.layers[layer].top, point.x) >= point.z - model.rounding()) --layer;
  return layer;
}

const CurvePiece& piece_beside(const Top& top, double x, bool to_the_left) {
  return top.pieces[physics::strip_at(top.pieces.data(), top.view().count, x, to_the_left)];
}

}  // namespace

Junction::Junction(const Model& model, const Vec<double, 2>& point, int layer)
    : model_(model), point_(point), own_layer_(layer) {
  const int over = layer_past_tops(model, point, layer);
  formation_above_ = over < 0 ? -1 : model.layers[over].formation;
  if (formation_above_ == model.layers[layer].formation) return;

  const auto along_top = [&](int of, bool to_the_left) {
    const double slope = slope_at(piece_beside(model.layers[of].top, point.x, to_the_left), point.x);
    return (to_the_left ? -90 : 90) - std::atan(slope) / radians_per_degree;
  };
  double left = along_top(layer, true), right = along_top(layer, false);
  sectors_.push_back({layer, left, right});
  on_corner_ = std::abs(right - left - 180) > thinnest_sector;
  for (int wedge = layer - 1; wedge > over; --wedge) {
    if (const double end = along_top(wedge, true); end < left - thinnest_sector)
      sectors_.push_back({wedge, end, std::exchange(left, end)});
    if (const double end = along_top(wedge, false); end > right + thinnest_sector)
      sectors_.push_back({wedge, std::exchange(right, end), end});
  }
  on_corner_ = on_corner_ || sectors_.size() > 1;
  if (over >= 0) sectors_.push_back({over, right, left + 360});
}

int Junction::uppermost_formation() const {
  int layer = own_layer_;
  for (const Sector& sector : sectors_) layer = std::min(layer, sector.layer);
  return model_.layers[layer].formation;
}

std::optional<Junction::NearestSector> Junction::nearest_sector(int formation, double angle) const {
  std::optional<NearestSector> best;
  for (const Sector& sector : sectors_) {
    if (model_.layers[sector.layer].formation != formation) continue;
    const double off_middle = std::abs(std::remainder(angle - (sector.from + sector.to) / 2, 360.0));
    const double inside_by = (sector.to - sector.from) / 2 - off_middle;
    if (!best || inside_by > best->inside_by) best = {sector.layer, inside_by};
  }
  return best;
}

physics::InterfaceBasis<double> Junction::basis(bool to_the_left) const {
  const CurvePiece& piece = piece_beside(model_.layers[own_layer_].top, point_.x, to_the_left);
  return physics::InterfaceBasis<double>::on(physics::depth_at(piece, point_.x));
}

physics::Elastic Junction::rock(int layer) const {
  const physics::Elastic flat = elastic_at(model_.block_at(layer, point_.x), point_);
  const double shrink = model_.frame.shrink(point_.z);
  return {flat.vp * shrink, flat.vs * shrink, flat.density, flat.anisotropic};
}

physics::Sheet<double, 2> Junction::sheet(int layer, physics::Wave wave) const {
  return sheet_at(model_.block_at(layer, point_.x), wave, point_);
}

double distance_to_corner(const Model& model, const Vec<double, 2>& point, int layer, double within) {
  double nearest = within;
  const auto is_near = [&](const Top& top) {
    if (std::abs(depth_at(top, point.x) - point.z) > within * (1 + top.steepest)) return false;
    const auto first = std::lower_bound(top.corners.begin(), top.corners.end(), point.x - within);
    for (auto x = first; x != top.corners.end() && *x < point.x + within; ++x) {
      const double distance = std::hypot(*x - point.x, depth_at(top, *x) - point.z);
      if (distance > model.rounding()) nearest = std::min(nearest, distance);
    }
    return true;
  };
  for (int above = layer; above >= 0 && is_near(model.layers[above].top);) --above;
  for (int below = layer + 1; below < std::ssize(model.layers) && is_near(model.layers[below].top);) ++below;
  return nearest;
}

double snapped_to_knot(const Model& model, const Vec<double, 2>& point, int layer) {
  for (int top = layer_past_tops(model, point, layer) + 1; top <= layer; ++top) {
    const CurvePiece& piece = piece_beside(model.layers[top].top, point.x, false);
    for (const double knot : {piece.left, piece.right}) {
      if (std::abs(knot - point.x) <= model.rounding()) return knot;
    }
  }
  return point.x;
}

}  // namespace raytrace::model
