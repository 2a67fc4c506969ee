#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "math/complex.hpp"

namespace raytrace::survey {

/// A source's wavelet w(t), with t = 0 at the arrival. Frequencies are in Hz.
struct Wavelet {
  enum class Kind { ricker, ormsby, sampled };

  /// A wavelet that is given by its spectrum is drawn to this share of its peak.
  static constexpr double tolerance = 1e-5;
  /// The most samples, of a trace or of the wavelet's top frequency, that its reach may span.
  static constexpr double longest_reach = 500'000;

  /// Shifted in phase or attenuated, a wavelet has no end. A time u from `centre`, and over twice
  /// `half_length`, its analytic signal is -i area / (pi u), to within (second / u^2 + third / u^3) peak.
  struct Tails {
    double centre = 0, half_length = 0;
    double peak = 1;
    double area = 0;  ///< the integral of w dt
    double second = 0, third = 0;
  };

  static Wavelet ricker(double peak_frequency);
  /// Of zero phase and peak 1. Its spectrum is the trapezoid with these corners.
  static Wavelet ormsby(const std::array<double, 4>& corners);
  /// The band-limited curve through even samples, not all 0, and through zeros before and after them.
  static Wavelet sampled(double start, double step, std::vector<double> samples);

  /// The integral of w(t) exp(2 pi i f t) dt at f = 0, spacing, ..., up to `top_frequency`. Not of a Ricker
  /// wavelet, nor is `reach`.
  std::vector<Complex<double>> spectrum(double spacing) const;
  /// Seconds from the centre past which only the area's tail is left, to `tolerance`.
  double reach(double t_star) const;
  /// Whether the samples are too coarse for their shape, so that the curve through them rings.
  bool rings() const;

  Kind kind = Kind::ricker;
  std::string name;              ///< such as "Ricker wavelet of 25 Hz"
  double peak_frequency = 0;     ///< at which the model's velocities hold
  double highest_frequency = 0;  ///< that a trace must sample, not to be visibly aliased
  double top_frequency = 0;      ///< past which nothing is drawn
  Tails tails;
  std::array<double, 4> corners = {};
  double start = 0, step = 0;  ///< of the samples, s
  std::vector<double> samples;
};

}  // namespace raytrace::survey
