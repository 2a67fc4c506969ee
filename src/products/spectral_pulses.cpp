#include "products/spectral_pulses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/error.hpp"
#include "math/fourier.hpp"

namespace raytrace::products {
namespace {

/// The sum of 1 / (u + n period) over all n but 0, for abs(u) under the period.
double sum_over_copies(double u, double period) {
  constexpr double small_angle = 1e-4;  // under it the difference cancels, and the series is right to 1e-9
  const double angle = pi * u / period;
  return pi / period * (std::abs(angle) < small_angle ? -angle / 3 : 1 / std::tan(angle) - 1 / angle);
}

}  // namespace

/// The wavelet at the frequencies of a transform.
struct SpectralPulses::Period {
  Period(const survey::Wavelet& wavelet, double interval, std::size_t samples)
      : fourier(samples),
        seconds(interval * static_cast<double>(samples)),
        weights(wavelet.spectrum(1 / seconds)),
        losses(weights.size()) {
    for (std::size_t k = 0; k < weights.size(); ++k) {
      const double f = static_cast<double>(k) / seconds;
      weights[k] = weights[k] * ((k == 0 ? 1 : 2) / seconds);
      if (k > 0) losses[k] = pi * f * Pulse::loss(f / wavelet.peak_frequency);
    }
  }

  /// Frequencies past the Nyquist fold back, as they do when the pulse itself is sampled.
  void add(const Pulse& pulse, double delay, std::span<Complex<double>> bins) const {
    const Complex<double> turn = turned_by(delay / seconds);
    Complex<double> delayed = pulse.amplitude;
    for (std::size_t k = 0; k < weights.size(); ++k, delayed = delayed * turn) {
      Complex<double> value = weights[k] * delayed;
      if (pulse.t_star > 0) {
        const auto [decay, angle] = -pulse.t_star * losses[k];
        value = std::exp(decay) * (value * Complex<double>{std::cos(angle), std::sin(angle)});
      }
      Complex<double>& bin = bins[k & (bins.size() - 1)];
      bin = bin + value;
    }
  }

  Fourier fourier;
  double seconds;
  std::vector<Complex<double>> weights;  ///< the trapezoid rule's, over positive and negative frequencies
  std::vector<Complex<double>> losses;   ///< per second of t*
};

SpectralPulses::SpectralPulses(const survey::Seismograms& settings)
    : interval_(settings.interval), wavelet_(settings.wavelet) {}

SpectralPulses::~SpectralPulses() = default;

const SpectralPulses::Period& SpectralPulses::period_of(std::size_t samples) const {
  const std::lock_guard lock(mutex_);
  std::unique_ptr<const Period>& period = periods_[samples];
  if (!period) period = std::make_unique<const Period>(wavelet_, interval_, samples);
  return *period;
}

/// A long trace is drawn a window at a time. The period holds a window and the reach on both sides of it.
void SpectralPulses::add(std::span<const Pulse> pulses, std::span<float> trace) const {
  std::vector<Pulse> heard;
  double t_star = 0;
  for (const Pulse& pulse : pulses) {
    if (!pulse.is_silent()) t_star = std::max(t_star, heard.emplace_back(pulse).t_star);
  }
  if (heard.empty()) return;
  const double reach = wavelet_.reach(t_star);
  constexpr double room_for_attenuation = 4;
  if (reach * std::max(1 / interval_, wavelet_.top_frequency) >
      room_for_attenuation * survey::Wavelet::longest_reach) {
    throw InputError(fmt::format(
        "output.seismograms: a t* of {:.3g} s spreads the wavelet over {:.3g} s, too long to draw at this "
        "sampling; raise the model's q, or sample the traces and the wavelet more coarsely",
        t_star, reach));
  }
  const auto margins = 2 * static_cast<std::size_t>(reach / interval_ + 1);
  const Period& period = period_of(std::bit_ceil(margins + std::min(trace.size(), margins)));
  const std::size_t window = period.fourier.size() - margins;
  for (std::size_t first = 0; first < trace.size(); first += window) {
    add_window(heard, period, reach, interval_ * static_cast<double>(first),
               trace.subspan(first, std::min(window, trace.size() - first)));
  }
}

void SpectralPulses::add_window(std::span<const Pulse> pulses, const Period& period, double reach,
                                double start, std::span<float> samples) const {
  const survey::Wavelet::Tails& tails = wavelet_.tails;
  const double length = interval_ * static_cast<double>(samples.size());
  const bool has_mean = std::abs(tails.area) / (pi * reach) > survey::Wavelet::tolerance / 10 * tails.peak;
  std::vector<Complex<double>> bins;
  std::vector<double> sums(samples.size());
  for (const Pulse& pulse : pulses) {
    const double centre = pulse.time + tails.centre - start;
    const bool is_near = centre > -reach && centre < length + reach;
    if (is_near) {
      bins.resize(period.fourier.size());
      period.add(pulse, pulse.time - start, bins);
    }
    if (!has_mean || pulse.amplitude.im == 0) continue;
    const double tail = pulse.amplitude.im * tails.area / pi;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const double u = interval_ * static_cast<double>(i) - centre;
      sums[i] += tail * (is_near ? -sum_over_copies(u, period.seconds) : 1 / u);
    }
  }
  if (!bins.empty()) period.fourier.transform(bins);
  for (std::size_t i = 0; i < sums.size(); ++i)
    samples[i] += static_cast<float>(sums[i] + (bins.empty() ? 0 : bins[i].re));
}

}  // namespace raytrace::products
