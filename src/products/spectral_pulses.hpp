#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <span>

#include "products/pulse.hpp"
#include "survey/survey.hpp"

namespace raytrace::products {

/// Draws any wavelet from its spectrum. A discrete transform repeats each pulse, so its period is made long
/// enough for the copies to have died away, but for the slow tail of a wavelet with a mean. That has a closed
/// form, and is taken off.
class SpectralPulses {
 public:
  explicit SpectralPulses(const survey::Seismograms& settings);
  ~SpectralPulses();

  void add(std::span<const Pulse> pulses, std::span<float> trace) const;

 private:
  struct Period;

  const Period& period_of(std::size_t samples) const;
  /// `samples` start at the time `start`.
  void add_window(std::span<const Pulse> pulses, const Period& period, double reach, double start,
                  std::span<float> samples) const;

  double interval_;
  survey::Wavelet wavelet_;
  mutable std::mutex mutex_;
  mutable std::map<std::size_t, std::unique_ptr<const Period>> periods_;  ///< by samples; made when needed
};

}  // namespace raytrace::products
