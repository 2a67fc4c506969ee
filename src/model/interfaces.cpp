#include "model/interfaces.hpp"

#include <cmath>

#include "model/formations.hpp"
#include "model/junction.hpp"
#include "physics/media/layered/head_wave.hpp"

namespace raytrace::model {

bool has_contrast(const Model& model, int formation) {
  constexpr int places = 256;          // along the top: as fine as a picture of it
  constexpr double least_jump = 1e-6;  // as a share: more than the rounding of a float32 grid
  const auto differ = [](double a, double b) { return std::abs(a - b) > least_jump * std::max(a, b); };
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
