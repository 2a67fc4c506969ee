#include "search/eikonal/wave_speed.hpp"

#include "model/formations.hpp"
#include "model/interfaces.hpp"

namespace raytrace::search {

template <int D>
WaveSpeed<D>::WaveSpeed(const model::Model& model, physics::Wave wave)
    : model_(model),
      wave_(wave),
      slowest_(model.scales(wave).slowest),
      fluid_(wave == physics::Wave::s ? model.fluid_speed() : 0) {}

template <int D>
Sample<double, D> WaveSpeed<D>::velocity(int formation, Point point) const {
  const model::Range depths = model::depths_at(model_, formation, point);
  point.z = std::clamp(point.z, depths.low, depths.high);
  return model::velocity_in(model_, wave_, formation, point);
}

template <int D>
std::optional<int> WaveSpeed<D>::formation_at(int layer, const Point& point) const {
  const auto carries_wave = [&](int of) { return slowness(model_.formation_of(of), point) > 0; };
  if ((D == 3 && !may_meet_fluid()) || carries_wave(layer)) return model_.formation_of(layer);
  const std::optional<int> over = model::layer_over(model_, layer, point);
  if (over && carries_wave(*over)) return model_.formation_of(*over);
  return std::nullopt;
}

template class WaveSpeed<2>;
template class WaveSpeed<3>;

}  // namespace raytrace::search
