#include "survey/wavelet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "math/fourier.hpp"

namespace raytrace::survey {
namespace {

/// A Ricker wavelet has next to nothing above 2.5 times its peak frequency, where its spectrum is down to
/// this share. Sampled wavelets are held to the same.
constexpr double ricker_band = 2.5;
constexpr double next_to_nothing = 1.0 / 30;

/// Samples are joined by a raised-cosine filter, which falls from 1 to 0 within this share of the Nyquist
/// frequency on either side of it. Like the sinc it passes through them, but its tails fall as 1 / t^3: under
/// Wavelet::tolerance after so many samples.
constexpr double roll_off = 0.2;
constexpr double filter_reach = 64;

double raised_cosine(double share_of_nyquist) {
  return (1 - std::sin(pi / 2 * std::clamp((share_of_nyquist - 1) / roll_off, -1.0, 1.0))) / 2;
}

double trapezoid(const std::array<double, 4>& corners, double f) {
  const auto& [low_cut, low_pass, high_pass, high_cut] = corners;
  if (f < low_pass) return std::max(f - low_cut, 0.0) / (low_pass - low_cut);
  return f <= high_pass ? 1 : std::max(high_cut - f, 0.0) / (high_cut - high_pass);
}

/// Twice the trapezoid's area: the peak of the wavelet that has it for a spectrum.
double ormsby_peak(const std::array<double, 4>& corners) {
  return corners[3] + corners[2] - corners[1] - corners[0];
}

/// The Hilbert transform's kernel is 1 / (u - s) = 1 / u + s / u^2 + s^2 / (u^2 (u - s)), and u - s > u / 2.
Wavelet::Tails tails_of_samples(double start, double step, const std::vector<double>& samples) {
  const auto time = [&](std::size_t i) { return start + step * static_cast<double>(i); };
  Wavelet::Tails tails = {.centre = (start + time(samples.size() - 1)) / 2, .peak = 0};
  tails.half_length = tails.centre - start + filter_reach * step;
  for (const double sample : samples) tails.peak = std::max(tails.peak, std::abs(sample));
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double share = step * samples[i] / (pi * tails.peak), lag = time(i) - tails.centre;
    tails.area += step * samples[i];
    tails.second += share * lag;
    tails.third += 2 * std::abs(share) * lag * lag;
  }
  tails.second = std::abs(tails.second);
  return tails;
}

/// Where an amplitude spectrum peaks, in its own steps. That says nothing of a spectrum that is flat or falls
/// from 0 Hz on, for which the mean frequency of its power stands in.
double peak_of(const std::vector<double>& sizes) {
  double power = 0, moment = 0;
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    power += square(sizes[k]);
    moment += square(sizes[k]) * static_cast<double>(k);
  }
  constexpr double rounding = 1e-9;  // must not pick a place on a flat top
  const double greatest = std::ranges::max(sizes);
  const auto top = std::find_if(sizes.begin(), sizes.end() - 2,
                                [&](double size) { return size >= (1 - rounding) * greatest; });
  const auto place = static_cast<double>(top - sizes.begin());
  if (place < moment / power / 2) return moment / power;
  return place + (top[1] - top[-1]) / (2 * (2 * top[0] - top[1] - top[-1]));  // a parabola's vertex
}

}  // namespace

Wavelet Wavelet::ricker(double peak_frequency) {
  return {.name = fmt::format("Ricker wavelet of {} Hz", peak_frequency),
          .peak_frequency = peak_frequency,
          .highest_frequency = ricker_band * peak_frequency};
}

/// A kink in the spectrum gives a tail of 2 (the jump in its slope) / (2 pi u)^2.
Wavelet Wavelet::ormsby(const std::array<double, 4>& corners) {
  const auto& [low_cut, low_pass, high_pass, high_cut] = corners;
  const double slopes = (low_pass == 0 ? 0 : 1 / (low_pass - low_cut)) + 1 / (high_cut - high_pass);
  return {
      .kind = Kind::ormsby,
      .name = fmt::format("Ormsby wavelet of {:g}-{:g}-{:g}-{:g} Hz", low_cut, low_pass, high_pass, high_cut),
      .peak_frequency = (low_pass + high_pass) / 2,
      .highest_frequency = high_cut,
      .top_frequency = high_cut,
      .tails = {.area = trapezoid(corners, 0) / ormsby_peak(corners),
                .second = slopes / (pi * pi * ormsby_peak(corners))},
      .corners = corners};
}

Wavelet Wavelet::sampled(double start, double step, std::vector<double> samples) {
  Wavelet wavelet = {.kind = Kind::sampled,
                     .top_frequency = (1 + roll_off) / (2 * step),
                     .tails = tails_of_samples(start, step, samples),
                     .start = start,
                     .step = step};
  wavelet.samples = std::move(samples);
  constexpr double padding = 16;  // frequencies to the narrowest lobe that the spectrum can have
  const double spacing = 1 / (padding * 2 * wavelet.tails.half_length);
  std::vector<double> sizes;
  for (const Complex<double>& value : wavelet.spectrum(spacing))
    sizes.push_back(modulus(value * (1 / wavelet.tails.peak)));

  const double visible = next_to_nothing * *std::max_element(sizes.begin(), sizes.end());
  const auto highest =
      std::find_if(sizes.rbegin(), sizes.rend(), [&](double size) { return size > visible; });
  wavelet.highest_frequency = spacing * static_cast<double>(sizes.rend() - highest);
  wavelet.peak_frequency = spacing * peak_of(sizes);
  // No sample changes by more than twice the integral of what is left out.
  for (double left_out = 0; (left_out += 2 * spacing * sizes.back()) < tolerance / 10;) sizes.pop_back();
  wavelet.top_frequency = spacing * static_cast<double>(sizes.size());
  wavelet.name = fmt::format("Wavelet from a file, of about {:.3g} Hz", wavelet.peak_frequency);
  return wavelet;
}

std::vector<Complex<double>> Wavelet::spectrum(double spacing) const {
  assert(kind != Kind::ricker);
  const auto count = static_cast<std::size_t>(top_frequency / spacing) + 1;
  std::vector<Complex<double>> values = kind == Kind::sampled
                                            ? chirp_transform(samples, spacing * step, count)
                                            : std::vector<Complex<double>>(count);
  for (std::size_t k = 0; k < count; ++k) {
    const double f = spacing * static_cast<double>(k);
    values[k] = kind == Kind::sampled
                    ? step * raised_cosine(2 * f * step) * (values[k] * turned_by(f * start))
                    : Complex<double>{trapezoid(corners, f) / ormsby_peak(corners), 0};
  }
  return values;
}

/// Attenuation convolves with a pulse some t* wide, whose analytic tail is t* / (pi u^2) times a logarithm.
double Wavelet::reach(double t_star) const {
  assert(kind != Kind::ricker);
  constexpr double logarithm = 8, widths = 10;
  const double second = tails.second + logarithm * t_star * std::abs(tails.area) / (pi * tails.peak);
  return std::max(
             {2 * tails.half_length, std::sqrt(second / tolerance), std::cbrt(tails.third / tolerance)}) +
         widths * t_star;
}

bool Wavelet::rings() const { return kind == Kind::sampled && 2 * highest_frequency * step > 1 - roll_off; }

}  // namespace raytrace::survey
