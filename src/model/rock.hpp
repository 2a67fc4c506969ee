#pragma once

#include <cmath>

#include "model/formations.hpp"
#include "physics/laws/sheet.hpp"

/// The rock at one point, isotropic or not.
namespace raytrace::model {

/// What, with vp, decides the speeds of all three waves in every direction from the axis.
struct RockShape {
  double shear;  ///< (vs / vp)^2
  double epsilon = 0, delta = 0, gamma = 0;

  physics::Thomsen<double> of(physics::Wave wave) const {
    if (wave == physics::Wave::sh) return {0, gamma, gamma, 1};
    return {shear, epsilon, delta, wave == physics::Wave::p ? 1.0 : -1.0};
  }

  /// The stiffnesses of Thomsen (1986), over c33. `shear` is c44.
  double c11() const { return 1 + 2 * epsilon; }
  double c66() const { return shear * (1 + 2 * gamma); }
  double c13() const { return std::sqrt(of(physics::Wave::p).coupling()) - shear; }
};

inline const Block& rock_in(const Model& model, int formation, const Vec<double, 2>& point) {
  return block_in(model, formation, point);
}

inline const Layer3d& rock_in(const Model& model, int formation, const Vec<double, 3>& /*point*/) {
  return model.layers3d[formation];
}

/// Each takes a Block and a point in the plane, or a Layer3d and one in space.
template <class Rock, int D>
RockShape shape_at(const Rock& rock, const Vec<double, D>& point);
template <class Rock, int D>
physics::Elastic elastic_at(const Rock& rock, const Vec<double, D>& point);
template <class Rock, int D>
physics::Sheet<double, D> sheet_at(const Rock& rock, physics::Wave wave, const Vec<double, D>& point);

/// Of a ray along a path, where the wave's sheet is convex; 0 or less where the wave cannot go.
template <int D>
double ray_speed_in(const Model& model, physics::Wave wave, int formation, const Vec<double, D>& point,
                    const Vec<double, D>& path) {
  const auto& rock = rock_in(model, formation, point);
  const double axial = physics::sample(rock.velocity(wave).view, point).value;
  if (rock.anisotropy == nullptr || !(axial > 0) || squared_norm(path) == 0) return axial;
  return norm(path) / sheet_at(rock, wave, point).time_along(path);
}

}  // namespace raytrace::model
