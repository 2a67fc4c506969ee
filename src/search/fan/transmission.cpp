#include "search/fan/transmission.hpp"

#include <cmath>

namespace raytrace::search {

Transmission::Transmission(const model::Junction& station, physics::Wave own_wave, int ray_layer,
                           physics::Wave ray_wave, const Vec<double, 2>& outward)
    : own_(station.rock(station.own_layer())),
      ray_(station.rock(ray_layer)),
      own_wave_(own_wave),
      ray_wave_(ray_wave),
      outward_(normalised(outward)),
      basis_(station.basis(outward.x < 0)) {}

/// By reciprocity, which weighs each end by density * velocity^2, it is the coefficient of the wave coming
/// back.
Complex<double> Transmission::radiation() const {
  const double along = basis_.along(outward_);
  const double weight = own_.density * square(speed_ratio()) / ray_.density;
  // A converted wave takes its sign from this interface, and physics::Scattering from a flat one.
  const bool flips = own_wave_ != ray_wave_ && physics::sv_handedness(along, basis_.across(outward_)) !=
                                                   physics::sv_handedness(outward_.x, outward_.z);
  return physics::coefficient(ray_, own_, std::abs(along) / ray_.speed(ray_wave_), ray_wave_, own_wave_,
                              false) *
         (flips ? -weight : weight);
}

double Transmission::strength() const {
  return modulus(radiation()) * std::sqrt(ray_.density / (own_.density * speed_ratio()));
}

double Transmission::receive(Vec<double, 2>& slowness, physics::Scattering& scattering) const {
  const double along = basis_.along(slowness);
  const double cosine = std::abs(basis_.across(outward_));
  scattering.scatter(ray_, own_, along, cosine, ray_wave_, own_wave_, false);
  const double speed = own_.speed(own_wave_);
  if (own_.anisotropic || ray_.anisotropic || !(std::abs(along) * speed < 1)) return 1;
  const double own_cosine = std::sqrt(1 - square(along * speed));
  slowness = basis_.vector(along, own_cosine / speed);
  return own_cosine / cosine;
}

}  // namespace raytrace::search
