#pragma once

#include <span>
#include <vector>

#include "products/pulse.hpp"
#include "survey/survey.hpp"

namespace raytrace::products {

/// Draws Ricker wavelets in the time domain, from one small table.
class RickerPulses {
 public:
  explicit RickerPulses(const survey::Seismograms& settings);

  void add(std::span<const Pulse> pulses, std::span<float> trace) const;

 private:
  void add(const Pulse& pulse, std::span<float> trace) const;

  double interval_;
  double peak_frequency_;
  std::vector<Complex<float>> shapes_;  ///< the analytic wavelet, by attenuation and time
};

}  // namespace raytrace::products
