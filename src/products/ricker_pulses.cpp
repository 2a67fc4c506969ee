#include "products/ricker_pulses.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>

/// With u = pi f (t - arrival time), a = pi f t* and w the frequency over the peak's, f, a pulse is the real
/// part of its amplitude times
///   (4 / sqrt(pi)) integral of w^2 exp(-w^2 - a w (1 + (2i / pi) ln w) - 2i w u) dw, from 0 to infinity.
/// Attenuation mostly stretches, delays and shrinks it. With r = 1 / (1 + a/3), w = r v and
/// y = r (u + (a / pi) ln r) it is r^3 times the shape
///   (4 / sqrt(pi)) integral of v^2 exp(-r^2 v^2 - 3 (1 - r) v (1 + (2i / pi) ln v) - 2i v y) dv,
/// which varies slowly over 0 <= r <= 1. So one small table, by r and y, serves every t*.
namespace raytrace::products {
namespace {

constexpr int row_steps = 48;      ///< r = 1 - row / row_steps
constexpr int column_steps = 512;  ///< column = (1 + y / (2 + sqrt(4 + y^2))) * column_steps / 2
constexpr int columns = column_steps + 1;
/// Past these y a plain Ricker wavelet, and the 1/y^3 tail of any other, are under 4e-7 of the peak.
constexpr double core_reach = 4.6;
constexpr double tail_reach = 120;
/// The trapezoid rule makes the shape repeat every 512 in y, which leaves errors of 1e-8.
constexpr double frequency_step = pi / 512;
constexpr int frequencies =
    1300;  ///< up to v = 8, where the widest spectrum, v^2 exp(-3v), is 4e-8 of its peak

double column_of(double y) { return (1 + y / (2 + std::sqrt(4 + y * y))) * (column_steps / 2.0); }

double y_of(int column) {
  const double share = 2.0 * column / column_steps - 1;
  return 4 * share / (1 - share * share);
}

/// Columns that the tail's reach never touches stay 0.
std::vector<Complex<float>> tabulate_shapes() {
  constexpr int rows = row_steps + 1;
  std::vector<std::array<Complex<double>, rows>> spectra(frequencies);
  for (int k = 0; k < frequencies; ++k) {
    const double v = (k + 1) * frequency_step;
    for (int row = 0; row < rows; ++row) {
      const double loss = static_cast<double>(row) / row_steps;
      const auto [decay, angle] = Pulse::loss(v);
      const auto exponent = -square((1 - loss) * v) - 3 * loss * v * std::complex(decay, angle);
      const auto value = 4 / std::sqrt(pi) * frequency_step * v * v * std::exp(exponent);
      spectra[k][row] = {value.real(), value.imag()};
    }
  }
  std::vector<Complex<float>> shapes(std::size_t{rows} * columns);
  constexpr int past_reach = 3;  // columns at each end
  for (int column = past_reach; column < columns - past_reach; ++column) {
    const double angle = -2 * frequency_step * y_of(column);
    const Complex<double> turn = {std::cos(angle), std::sin(angle)};
    Complex<double> delay = {1, 0};
    std::array<Complex<double>, rows> sums{};
    for (const auto& spectrum : spectra) {
      delay = delay * turn;
      for (int row = 0; row < rows; ++row) sums[row] = sums[row] + spectrum[row] * delay;
    }
    for (int row = 0; row < rows; ++row) {
      shapes[row * columns + column] = {static_cast<float>(sums[row].re), static_cast<float>(sums[row].im)};
    }
  }
  return shapes;
}

/// Lagrange's weights for values at 0, 1, 2 and 3.
RT_INLINE std::array<double, 4> cubic_weights(double at) {
  const double low = at * (at - 1), high = (at - 2) * (at - 3);
  return {(1 - at) * high * (1.0 / 6), at * high * 0.5, low * (3 - at) * 0.5, low * (at - 2) * (1.0 / 6)};
}

/// Samples are placed a block at a time, so that the compiler can vectorise the roots and divisions.
void add_shape(const std::array<double, columns>& shape, double first_y, double step,
               std::span<float> samples) {
  constexpr int block = 32;
  for (std::size_t start = 0; start < samples.size(); start += block) {
    const double y = first_y + static_cast<double>(start) * step;
    std::array<double, block> places;
    for (int i = 0; i < block; ++i) places[i] = column_of(y + i * step);
    const std::size_t count = std::min<std::size_t>(block, samples.size() - start);
    for (std::size_t i = 0; i < count; ++i) {
      const int left = static_cast<int>(places[i]) - 1;
      const std::array<double, 4> w = cubic_weights(places[i] - left);
      const double* v = &shape[left];
      samples[start + i] += static_cast<float>(w[0] * v[0] + w[1] * v[1] + w[2] * v[2] + w[3] * v[3]);
    }
  }
}

}  // namespace

RickerPulses::RickerPulses(const survey::Seismograms& settings)
    : interval_(settings.interval),
      peak_frequency_(settings.wavelet.peak_frequency),
      shapes_(tabulate_shapes()) {}

void RickerPulses::add(std::span<const Pulse> pulses, std::span<float> trace) const {
  for (const Pulse& pulse : pulses) add(pulse, trace);
}

void RickerPulses::add(const Pulse& pulse, std::span<float> trace) const {
  if (pulse.is_silent()) return;
  const double size = modulus(pulse.amplitude);
  const double a = pi * peak_frequency_ * std::max(pulse.t_star, 0.0);
  const double r = 1 / (1 + a / 3);
  const double y_per_sample = r * pi * peak_frequency_ * interval_;
  const double centre = pulse.time / interval_ - r * a / pi * std::log(r) / y_per_sample;
  const double tail = std::min(std::abs(pulse.amplitude.im) / size + (1 - r), 1.0);
  const double reach = std::max(core_reach, tail_reach * std::cbrt(tail)) / y_per_sample;
  const double first = std::max(std::ceil(centre - reach), 0.0);
  const double end = std::min(std::floor(centre + reach) + 1, static_cast<double>(trace.size()));
  if (first >= end) return;

  const int row = std::clamp(static_cast<int>((1 - r) * row_steps) - 1, 0, row_steps - 3);
  const std::array<double, 4> blend = cubic_weights((1 - r) * row_steps - row);
  std::array<double, columns> shape{};
  for (int k = 0; k < 4; ++k) {
    if (blend[k] == 0) continue;
    const Complex<double> weight = blend[k] * r * r * r * pulse.amplitude;
    const Complex<float>* values = shapes_.data() + static_cast<std::ptrdiff_t>(row + k) * columns;
    for (int i = 0; i < columns; ++i) shape[i] += weight.re * values[i].re - weight.im * values[i].im;
  }
  const auto covered = trace.subspan(static_cast<std::size_t>(first), static_cast<std::size_t>(end - first));
  add_shape(shape, (first - centre) * y_per_sample, y_per_sample, covered);
}

}  // namespace raytrace::products
