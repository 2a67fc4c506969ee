#pragma once

#include <bit>
#include <cassert>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "math/complex.hpp"

namespace raytrace {

/// exp(2 pi i turns)
inline Complex<double> turned_by(double turns) {
  const double angle = 2 * pi * (turns - std::nearbyint(turns));
  return {std::cos(angle), std::sin(angle)};
}

/// The radix-2 fast Fourier transform, on the host. It changes nothing of its own, so threads may share one.
class Fourier {
 public:
  explicit Fourier(std::size_t size) : roots_(size) {
    assert(std::has_single_bit(size));
    for (std::size_t half = 1; half < size; half *= 2) {
      for (std::size_t k = 0; k < half; ++k)
        roots_[half + k] = turned_by(-static_cast<double>(k) / static_cast<double>(2 * half));
    }
  }

  std::size_t size() const { return roots_.size(); }

  /// Replaces values[n] by the sum over k of values[k] exp(-2 pi i k n / size).
  void transform(std::span<Complex<double>> values) const {
    assert(values.size() == size());
    for (std::size_t i = 1, reversed = 0; i < size(); ++i) {
      std::size_t bit = size() / 2;
      for (; (reversed & bit) != 0; bit /= 2) reversed ^= bit;
      reversed ^= bit;
      if (i < reversed) std::swap(values[i], values[reversed]);
    }
    for (std::size_t half = 1; half < size(); half *= 2) {
      for (std::size_t first = 0; first < size(); first += 2 * half) {
        for (std::size_t k = 0; k < half; ++k) {
          const Complex<double> even = values[first + k], odd = values[first + half + k] * roots_[half + k];
          values[first + k] = even + odd;
          values[first + half + k] = even - odd;
        }
      }
    }
  }

 private:
  std::vector<Complex<double>> roots_;  ///< of each stage in turn
};

/// The sums over n of samples[n] exp(2 pi i k n step), for k from 0 to count - 1 and any step. As
/// 2 k n = k^2 + n^2 - (k - n)^2, they are a convolution (Bluestein's chirp transform).
inline std::vector<Complex<double>> chirp_transform(std::span<const double> samples, double step,
                                                    std::size_t count) {
  const auto chirp = [&](std::size_t n) { return turned_by(step / 2 * square(static_cast<double>(n))); };
  const auto conjugate = [](const Complex<double>& value) { return Complex<double>{value.re, -value.im}; };
  const std::size_t size = std::bit_ceil(samples.size() + count);
  std::vector<Complex<double>> signal(size), kernel(size);
  for (std::size_t n = 0; n < samples.size(); ++n) {
    signal[n] = samples[n] * chirp(n);
    kernel[(size - n) % size] = conjugate(chirp(n));
  }
  for (std::size_t k = 0; k < count; ++k) kernel[k] = conjugate(chirp(k));
  const Fourier fourier(size);
  fourier.transform(signal);
  fourier.transform(kernel);
  for (std::size_t i = 0; i < size; ++i) signal[i] = signal[i] * kernel[i];
  fourier.transform(signal);  // the inverse, but backward and unscaled
  std::vector<Complex<double>> sums(count);
  for (std::size_t k = 0; k < count; ++k)
    sums[k] = signal[(size - k) % size] * chirp(k) * (1 / static_cast<double>(size));
  return sums;
}

}  // namespace raytrace
