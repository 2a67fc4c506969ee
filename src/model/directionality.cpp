#include "model/directionality.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "model/fields.hpp"
#include "physics/launch.hpp"

namespace raytrace::model {
namespace {

/// Follows a sheet from the axis to a right angle. It is concave where the ray turns back.
void take_sheet(const physics::Thomsen<double>& shape, const Spot& where, Directionality& all) {
  constexpr int angles = 45;
  const physics::Sheet<double, 2> sheet = {shape.sign > 0 ? 1 : 1 / std::sqrt(shape.shear), shape, {0, 1}};
  Vec<double, 2> before = {0, 1};
  for (int i = 1; i <= angles; ++i) {
    const Vec<double, 2> normal = normalised(Vec<double, 2>(i, angles - i));
    const double speed = std::sqrt(sheet.level(normal));
    const Vec<double, 2> ray = sheet.velocity(normal / speed);
    all.share.take({speed, norm(ray)});
    if (cross(ray, before) <= 0) {
      if (!all.cusp_at) all.cusp_at = {where.x, where.y, where.z};
      for (const Vec<double, 2>& way : {ray, before}) all.cusp_rays.take(physics::angle_of(way));
    }
    before = ray;
  }
}

/// In degrees: the most that any boundary dips.
double steepest_dip(const Model& model) {
  double slope = 0;
  for (const Layer& layer : model.layers) slope = std::max(slope, layer.top.steepest);
  for (const Layer3d& layer : model.layers3d) slope = std::max(slope, layer.top.steepest);
  for (const Reflector& reflector : model.reflectors)
    slope = std::max({slope, reflector.curve.steepest, reflector.surface.steepest});
  return std::atan(slope) / radians_per_degree;
}

}  // namespace

Directionality directionality_of(const Model& model, int layer, physics::Wave wave, const StopRequest& stop) {
  constexpr double per_grain = 500;  // shapes that are nearer than a grain count as one
  Directionality all;
  std::unordered_set<std::int64_t> seen;
  for_each_shape(model, layer, stop, [&](const ShapeAt& here) {
    if (wave != physics::Wave::p && here.shape.shear < acoustic_shear) return;
    const physics::Thomsen<double> shape = here.shape.of(wave);
    std::int64_t key = 0;
    for (const double part : {std::sqrt(shape.shear), shape.epsilon, shape.delta})
      key = key * (1 << 16) + std::lround(part * per_grain);
    if (!seen.insert(key).second) return;
    take_sheet(shape, here.where, all);
    // SV's speed at 45 degrees goes as (epsilon - delta) (vp / vs)^2 / 4.
    if (wave == physics::Wave::s) all.sensitivity = std::max(all.sensitivity, 1 / (4 * shape.shear));
  });
  return all;
}

double steepest_tilt(const Model& model, int layer) {
  double tilt = 90;
  if (!model.is_3d()) {
    const Field& field = model.layers[layer].blocks.front().anisotropy->tilt;
    if (has_degree(field, 0)) tilt = value_at(field, 0, 0);
  } else if (const Volume& volume = model.layers3d[layer].anisotropy->tilt; volume.is_linear) {
    const Sample<double, 3> corner = volume.sample({0, 0, 0});
    constexpr double hardly = 1;  // degrees, across the model
    if (norm(corner.gradient) * norm(model.extent<3>()) < hardly) tilt = corner.value;
  }
  return std::abs(std::remainder(tilt, 180));
}

bool may_split_sv(const Model& model) {
  return model.s_scales.cusp_from_vertical + steepest_dip(model) >= 90;
}

}  // namespace raytrace::model
