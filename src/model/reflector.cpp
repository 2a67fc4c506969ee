#include "model/reflector.hpp"

#include <cmath>

#include "model/formations.hpp"
#include "model/surfaces.hpp"

namespace raytrace::model {
namespace {

/// Flattening bends a cubic into a curve that is none, so it is halved until cubics follow that to within a
/// tolerance. Their error is greatest near the middle, or if the curve has an inflection, to either side.
void add_flattened(const CurvePiece& piece, const physics::Frame& frame, double tolerance,
                   std::vector<CurvePiece>& pieces) {
  const auto node = [&](double x) -> HermiteEnd {
    const double z = frame.model_z(value_at(piece, x));
    return {x, z, slope_at(piece, x) / frame.shrink(z)};
  };
  const CurvePiece flat = hermite(node(piece.left), node(piece.right));
  const auto strays_at = [&](double share) {
    const double x = std::lerp(piece.left, piece.right, share);
    return std::abs(value_at(flat, x) - node(x).value) > tolerance;
  };
  if (piece.right - piece.left < tolerance || !(strays_at(0.25) || strays_at(0.5) || strays_at(0.75)))
    return pieces.push_back(flat);
  const double middle = (piece.left + piece.right) / 2;
  add_flattened(over(piece, piece.left, middle), frame, tolerance, pieces);
  add_flattened(over(piece, middle, piece.right), frame, tolerance, pieces);
}

/// The x at which a reflector passes through a top.
std::vector<double> crossings_with(const Top& curve, const Top& top) {
  std::vector<double> places;
  for (const CurvePiece& piece : curve.pieces) {
    for (int i = physics::strip_at(top.pieces.data(), top.view().count, piece.left);
         i < top.view().count && top.pieces[i].left < piece.right; ++i) {
      const Range both = Range{piece.left, piece.right}.within({top.pieces[i].left, top.pieces[i].right});
      for (const double x : crossings(difference(over(piece, both.low, both.high), top.pieces[i]), 0))
        places.push_back(x);
    }
  }
  return places;
}

Area area_of(const Reflector& reflector) {
  return {{reflector.low.x, reflector.high.x}, {reflector.low.z, reflector.high.z}};
}

/// Too deep only costs time, so it is the last layer whose top the reflector's bounds let it reach.
std::optional<int> deepest_layer_in_space(const Model& model, const Reflector& reflector) {
  const Surface& surface = reflector.surface;
  if (surface.shallowest > model.height + model.rounding() ||
      surface.deepest < std::max(model.layers3d.front().top.shallowest, 0.0) - model.rounding())
    return std::nullopt;
  int layer = model.layer_count() - 1;
  while (layer > 0 && model.layers3d[layer].top.shallowest > surface.deepest + model.rounding()) --layer;
  return layer;
}

}  // namespace

std::optional<double> depth_in(const Model& model, const Reflector& reflector, double x, double y) {
  if (!area_of(reflector).holds(x, y, model.rounding())) return std::nullopt;
  const double z = reflector.surface.at(x, y);
  return std::max(model.top_at(0, x, y) - z, z - model.height) <= model.rounding() ? std::optional(z)
                                                                                   : std::nullopt;
}

bool lies_on(const Model& model, const Reflector& reflector, const Vec<double, 3>& point) {
  const std::optional<double> depth = depth_in(model, reflector, point.x, point.y);
  return depth && std::abs(*depth - point.z) <= model.rounding();
}

Top placed_curve(const Top& drawn, double left, const Model& model) {
  const double length = drawn.pieces.back().right;
  Top curve = drawn;
  if (model.frame.radius == 0) {
    for (CurvePiece& piece : curve.pieces) piece.c0 = model.frame.model_z(piece.c0);
  } else {
    std::vector<CurvePiece> pieces;
    for (const CurvePiece& piece : drawn.pieces) add_flattened(piece, model.frame, model.rounding(), pieces);
    curve = top_from(pieces, length);
  }
  for (CurvePiece& piece : curve.pieces) {
    piece.left += left;
    piece.right += left;
  }
  for (double& corner : curve.corners) corner += left;
  return curve;
}

std::array<Vec<double, 2>, 2> tips_of(const Reflector& reflector) {
  const Top& curve = reflector.curve;
  const double left = curve.pieces.front().left, right = curve.pieces.back().right;
  return {Vec<double, 2>(left, depth_at(curve, left)), Vec<double, 2>(right, depth_at(curve, right))};
}

std::optional<double> depth_in(const Model& model, const Reflector& reflector, double x) {
  const auto [left, right] = tips_of(reflector);
  const double z = depth_at(reflector.curve, x);
  const double outside =
      std::max({left.x - x, x - right.x, depth_at(model.layers.front().top, x) - z, z - model.height});
  return outside <= model.rounding() ? std::optional(z) : std::nullopt;
}

bool lies_on(const Model& model, const Reflector& reflector, const Vec<double, 2>& point) {
  const std::optional<double> depth = depth_in(model, reflector, point.x);
  return depth && std::abs(*depth - point.z) <= model.rounding();
}

std::optional<int> deepest_formation(const Model& model, const Reflector& reflector) {
  if (model.is_3d()) return deepest_layer_in_space(model, reflector);
  const auto [left, right] = tips_of(reflector);
  std::vector<double> places = crossings_with(reflector.curve, flat_top(model.height, model.width));
  places.insert(places.end(), {left.x, right.x});
  for (int formation = 0; formation < formation_count(model); ++formation) {
    for (const double x : crossings_with(reflector.curve, top_of(model, formation))) places.push_back(x);
  }
  std::sort(places.begin(), places.end());
  std::optional<int> deepest;
  for (std::size_t i = 1; i < places.size(); ++i) {
    const double x = (places[i - 1] + places[i]) / 2;
    if (const std::optional<double> z = depth_in(model, reflector, x))
      deepest = std::max(deepest.value_or(0), model.layers[model.layer_at({x, *z})].formation);
  }
  return deepest;
}

}  // namespace raytrace::model
