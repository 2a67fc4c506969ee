#pragma once

#include <cmath>

#include "math/complex.hpp"

namespace raytrace::products {

/// One arrival as a trace records it.
struct Pulse {
  double time = 0;
  /// amplitude * exp(i phase_shift) * component_factor, with time as exp(-i w t): a caustic is a factor -i.
  Complex<double> amplitude = {0, 0};
  double t_star = 0;

  /// A head wave is, since its amplitude is NaN.
  bool is_silent() const {
    const double size = modulus(amplitude);
    return size == 0 || !std::isfinite(size + time + t_star);
  }

  /// Causal attenuation with a constant Q. The spectrum at f is multiplied by exp(-pi f t* times this), where
  /// the model's velocities hold at f0.
  static Complex<double> loss(double f_over_f0) { return {1, 2 / pi * std::log(f_over_f0)}; }
};

}  // namespace raytrace::products
