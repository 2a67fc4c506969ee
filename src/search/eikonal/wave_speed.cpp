#include "search/eikonal/wave_speed.hpp"

#include "model/formations.hpp"
#include "model/interfaces.hpp"

namespace raytrace::search {

WaveSpeed::WaveSpeed(const model::Model& model, physics::Wave wave)
    : model_(model),
      wave_(wave),
      slowest_(model.scales(wave).slowest),
      fluid_(wave == physics::Wave::s ? model.fluid_speed() : 0) {}

Sample<double, 2> WaveSpeed::velocity(int formation, Point point) const {
  const model::Range depths = model::depths_of(model_, formation, point.x);
  point.z = std::clamp(point.z, depths.low, depths.high);
  return model::velocity_in(model_, wave_, formation, point);
}

double WaveSpeed::slowness(int formation, const Point& point) const {
  const double speed = velocity(formation, point).value;
  return speed > fluid_ ? 1 / speed : 0;
}

std::optional<int> WaveSpeed::formation_at(int layer, const Point& point) const {
  const auto carries_wave = [&](int of) { return slowness(model_.layers[of].formation, point) > 0; };
  if (carries_wave(layer)) return model_.layers[layer].formation;
  const std::optional<int> over = model::layer_over(model_, layer, point);
  if (over && carries_wave(*over)) return model_.layers[*over].formation;
  return std::nullopt;
}

}  // namespace raytrace::search
