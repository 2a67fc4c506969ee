#pragma once

#include "model/junction.hpp"

namespace raytrace::search {

/// How a wave passes between a station on an interface and a ray in a layer above it (model/junction.hpp).
class Transmission {
 public:
  /// `outward` is the way that the ray lies from the station. The waves differ if the phase converts there.
  Transmission(const model::Junction& station, physics::Wave own_wave, int ray_layer, physics::Wave ray_wave,
               const Vec<double, 2>& outward);

  /// The station's speed over the ray's.
  double speed_ratio() const { return own_.speed(own_wave_) / ray_.speed(ray_wave_); }

  /// What a shot sends along the ray, against a shot that stood in the ray's rock.
  Complex<double> radiation() const;
  /// The same for the root of the energy, against what the shot sends into its own rock.
  double strength() const;

  /// Takes an arriving wave on to the receiver. Short of the critical angle it is refracted, and its tube
  /// widens by the ratio that is returned; past it, it stays as it is.
  double receive(Vec<double, 2>& slowness, physics::Scattering& scattering) const;

 private:
  physics::Elastic own_, ray_;
  physics::Wave own_wave_, ray_wave_;
  Vec<double, 2> outward_;
  physics::InterfaceBasis<double> basis_;
};

}  // namespace raytrace::search
