#include "model/interfaces.hpp"

#include <cmath>

#include "model/formations.hpp"
#include "model/junction.hpp"
#include "physics/media/layered/head_wave.hpp"

namespace raytrace::model {
namespace {

bool differ(double a, double b) {
  constexpr double least_jump = 1e-6;  // as a share: more than the rounding of a float32 grid
  return std::abs(a - b) > least_jump * std::max(a, b);
}

bool has_contrast_in_space(const Model& model, int formation) {
  constexpr int places = 64;  // along each side
  bool is_inside = false;
  for (int i = 0; i <= places; ++i) {
    for (int j = 0; j <= places; ++j) {
      const double x = model.width * i / places, y = model.breadth * j / places;
      const Vec<double, 3> point = {x, y, model.top_at(formation, x, y)};
      if (point.z >= model.height - model.rounding()) continue;
      is_inside = true;
      const int below = model.layer_at(point);
      const std::optional<int> above = layer_over(model, below, point);
      if (!above) return true;
      for (Volume Layer3d::*field : {&Layer3d::vp, &Layer3d::vs, &Layer3d::density}) {
        if (differ((model.layers3d[*above].*field).at(point), (model.layers3d[below].*field).at(point)))
          return true;
      }
    }
  }
  return !is_inside;
}

}  // namespace

bool has_contrast(const Model& model, int formation) {
  if (model.is_3d()) return has_contrast_in_space(model, formation);
  constexpr int places = 256;  // along the top: as fine as a picture of it
  bool is_inside = false;
  for (int i = 0; i <= places; ++i) {
    const double x = model.width * i / places;
    const Vec<double, 2> point = {x, depth_at(top_of(model, formation), x)};
    if (point.z >= model.height - model.rounding()) continue;
    is_inside = true;
    const Junction contact(model, point, model.layer_at(point));
    if (!contact.on_boundary()) continue;
    if (contact.formation_above() < 0) return true;
    const physics::Elastic above = contact.rock(contact.sectors().back().layer),
                           below = contact.rock(contact.own_layer());
    if (differ(above.vp, below.vp) || differ(above.vs, below.vs) || differ(above.density, below.density))
      return true;
  }
  return !is_inside;  // a top on the bottom edge has no rock below to compare
}

bool has_inversion(const Model& model, int formation, physics::Wave wave) {
  constexpr int places = 1000;  // along the top: no ray spacing is finer by default
  for (int i = 0; i <= places; ++i) {
    const double x = model.width * i / places;
    const Vec<double, 2> point = {x, depth_at(top_of(model, formation), x)};
    const int below = model.layer_at(point);
    const std::optional<int> above = point.z < model.height ? layer_over(model, below, point) : std::nullopt;
    if (above &&
        physics::is_faster_above(model.velocity(wave, *above, point), model.velocity(wave, below, point)))
      return true;
  }
  return false;
}

}  // namespace raytrace::model
