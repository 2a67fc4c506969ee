#include "model/interfaces.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "model/formations.hpp"
#include "model/junction.hpp"
#include "model/rock.hpp"
#include "physics/media/layered/head_wave.hpp"

namespace raytrace::model {
namespace {

bool differ(double a, double b) {
  constexpr double least_jump = 1e-6;  // as a share: more than the rounding of a float32 grid
  return std::abs(a - b) > least_jump * std::max(a, b);
}

/// Anisotropy counts as a difference: whether it is the same on both sides is not looked into.
bool differ(const physics::Elastic& a, const physics::Elastic& b) {
  return differ(a.vp, b.vp) || differ(a.vs, b.vs) || differ(a.density, b.density) || a.anisotropic ||
         b.anisotropic;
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
      if (differ(elastic_at(model.layers3d[*above], point), elastic_at(model.layers3d[below], point)))
        return true;
    }
  }
  return !is_inside;
}

/// At an x, or in 3-D an x and a y.
template <class... Place>
double refractor_depth_at(const Model& model, physics::Wave wave, Place... place) {
  const double surface = depths_of(model, 0, place...).low;
  double least = huge<double>, above = 0;
  for (int formation = 0; formation < formation_count(model); ++formation) {
    const Range depths = depths_of(model, formation, place...);
    if (depths.length() <= model.rounding()) continue;
    const auto speed_at = [&](double z) { return velocity_in(model, wave, formation, {place..., z}).value; };
    if (const double below = speed_at(depths.low); above > model.fluid_speed() && below > above)
      least = std::min(least, (depths.low - surface) / (1 - above / below));
    above = speed_at(depths.high);
  }
  return least;
}

}  // namespace

double refractor_depth(const Model& model, physics::Wave wave) {
  constexpr int columns = 33;  // enough that a pinch-out or two does not decide
  std::array<double, columns> depths{};
  constexpr int y_step = 20;  // about the golden share of them, which spreads them evenly over a map
  for (int i = 0; i < columns; ++i) {
    const double x = model.width * (i + 0.5) / columns,
                 y = model.breadth * (i * y_step % columns + 0.5) / columns;
    depths[i] = model.is_3d() ? refractor_depth_at(model, wave, x, y) : refractor_depth_at(model, wave, x);
  }
  std::sort(depths.begin(), depths.end());
  return depths[columns / 2];
}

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
    if (differ(above, below)) return true;
  }
  return !is_inside;  // a top on the bottom edge has no rock below to compare
}

bool has_inversion(const Model& model, int formation, physics::Wave wave) {
  constexpr int places = 1000;  // along the top: no ray spacing is finer by default
  for (int i = 0; i <= places; ++i) {
    const double x = model.width * i / places;
    const Horner<double> depth = physics::depth_at(top_of(model, formation).view(), x);
    const Vec<double, 2> point = {x, depth.value};
    const auto speed = [&](int layer) {
      const Block& block = model.block_at(layer, x);
      return block.anisotropy == nullptr
                 ? model.velocity(wave, layer, point)
                 : ray_speed_in<2>(model, wave, model.formation_of(layer), point, {1, depth.slope});
    };
    const int below = model.layer_at(point);
    const std::optional<int> above = point.z < model.height ? layer_over(model, below, point) : std::nullopt;
    if (above && physics::is_faster_above(speed(*above), speed(below))) return true;
  }
  return false;
}

}  // namespace raytrace::model
