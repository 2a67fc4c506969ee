#include "search/eikonal/wave_speed.hpp"

#include "model/formations.hpp"
#include "model/interfaces.hpp"
#include "model/rock.hpp"

namespace raytrace::search {

template <int D>
WaveSpeed<D>::WaveSpeed(const model::Model& model, physics::Wave wave)
    : model_(model),
      wave_(wave),
      is_anisotropic_(model.is_anisotropic()),
      slowest_(model.scales(wave).slowest),
      fluid_(wave != physics::Wave::p ? model.fluid_speed() : 0) {}

template <int D>
Vec<double, D> WaveSpeed<D>::within(int formation, Point point) const {
  const model::Range depths = model::depths_at(model_, formation, point);
  point.z = std::clamp(point.z, depths.low, depths.high);
  return point;
}

template <int D>
Sample<double, D> WaveSpeed<D>::velocity(int formation, Point point) const {
  return model::velocity_in(model_, wave_, formation, within(formation, point));
}

template <int D>
physics::Sheet<double, D> WaveSpeed<D>::sheet(int formation, const Point& point) const {
  const Point inside = within(formation, point);
  return model::sheet_at(model::rock_in(model_, formation, inside), wave_, inside);
}

template <int D>
double WaveSpeed<D>::slowness_along(int formation, const Point& point, const Point& path) const {
  const double axial = slowness(formation, point);
  if (!is_anisotropic_ || axial == 0 || squared_norm(path) == 0) return axial;
  return sheet(formation, point).time_along(normalised(path));
}

template <int D>
Vec<double, D> WaveSpeed<D>::slowness_toward(int formation, const Point& point, const Point& heading) const {
  const double axial = slowness(formation, point);
  if (!is_anisotropic_ || axial == 0 || squared_norm(heading) == 0) return axial * heading;
  return sheet(formation, point).slowness_toward(heading);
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
