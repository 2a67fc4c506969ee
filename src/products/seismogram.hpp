#pragma once

#include <optional>
#include <span>

#include "physics/phase.hpp"
#include "physics/scatter/coefficients.hpp"
#include "products/ricker_pulses.hpp"
#include "products/spectral_pulses.hpp"
#include "survey/survey.hpp"

namespace raytrace::products {

/// Draws wavelets with their phase shift and causal constant-Q attenuation. Nothing wraps round.
class Synthesizer {
 public:
  explicit Synthesizer(const survey::Seismograms& settings);

  /// Adds the pulses, in order, to a trace that starts at t = 0. One whose amplitude is NaN
  /// is left out. Threads may share one Synthesizer.
  void add(std::span<const Pulse> pulses, std::span<float> trace) const;

 private:
  std::optional<RickerPulses> ricker_;
  std::optional<SpectralPulses> spectral_;  ///< for any other wavelet
};

/// Pressure over particle velocity in a P wave: the bulk modulus over vp.
double bulk_impedance(const physics::Elastic& rock);

/// How a wave reaches a receiver.
struct Incidence {
  physics::Wave wave = physics::Wave::p;
  Vec<double, 2> slowness = {};
  int sv_sign = 1;  ///< physics::Scattering's
};

/// What a component records of a wave of amplitude 1; z is positive down. Pressure, minus the mean normal
/// stress, is positive in compression and 0 for S. It is relative to the pressure at unit distance from a P
/// shot, so every component has the amplitude's unit, 1/length. Only pressure reads the media.
double component_factor(survey::Component component, const Incidence& incidence,
                        const physics::Elastic& at_shot, const physics::Elastic& at_receiver);

}  // namespace raytrace::products
