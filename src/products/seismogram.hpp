#pragma once

#include <optional>
#include <span>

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

}  // namespace raytrace::products
