#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <complex>
#include <vector>

#include "math/fourier.hpp"
#include "products/ground_motion.hpp"
#include "products/seismogram.hpp"
#include "tolerances.hpp"

using namespace raytrace;
using namespace raytrace::products;

namespace {

constexpr double plain_pulse = 1e-6;       ///< of the peak: what the manual promises for a Ricker pulse
constexpr double attenuated_pulse = 1e-4;  ///< and for an attenuated one
constexpr double forerunner = 1e-6;        ///< of the tail's energy: what counts as none ahead of the pulse
constexpr double at_samples = 2e-6;        ///< of the peak: a sampled wavelet's error at its own samples
constexpr double found_peak = 1e-3;        ///< Hz: the peak frequency is estimated from the samples
constexpr double peak_share = 0.01;        ///< the same, as a share, for a wavelet with a mean
constexpr double found_highest = 0.2;  ///< Hz: it is read off a sampled spectrum, and 2.5 is a round figure

constexpr double interval = 0.004;
constexpr double frequency = 20;
constexpr int samples = 700;

std::vector<float> draw(const std::vector<Pulse>& pulses) {
  static const Synthesizer synthesizer({interval, samples, survey::Wavelet::ricker(frequency)});
  std::vector<float> trace(samples);
  synthesizer.add(pulses, trace);
  return trace;
}

std::vector<float> draw(const survey::Wavelet& wavelet, const Pulse& pulse, int count) {
  std::vector<float> trace(count);
  Synthesizer({interval, count, wavelet}).add(std::array{pulse, Pulse{1, {not_a_number<double>, 0}}}, trace);
  return trace;
}

/// The Fourier integral itself, with a period far longer than the trace.
double from_spectrum(const Pulse& pulse, double t) {
  constexpr double step = 1.0 / 24;
  double sum = 0;
  for (int k = 1; k * step < 5 * frequency; ++k) {
    const double f = k * step, w = f / frequency;
    const double delay = pulse.time - pulse.t_star / pi * std::log(w);
    const double size = 4 / std::sqrt(pi) / frequency * w * w * std::exp(-w * w - pi * f * pulse.t_star);
    const double phase = 2 * pi * f * (delay - t);
    sum += step * size * (pulse.amplitude.re * std::cos(phase) - pulse.amplitude.im * std::sin(phase));
  }
  return sum;
}

double worst_error(const Pulse& pulse) {
  const std::vector<float> trace = draw({pulse});
  double worst = 0;
  for (int i = 0; i < samples; ++i)
    worst = std::max(worst, std::abs(trace[i] - from_spectrum(pulse, i * interval)));
  return worst;
}

}  // namespace

TEST_CASE("plain pulses add up as Ricker wavelets, between samples and past the ends of the trace too") {
  const std::vector<Pulse> pulses = {
      {0.0031, {1, 0}}, {1.23456, {-0.7, 0}}, {1.25, {0.2, 0}}, {2.81, {1, 0}}, {1e300, {1, 0}}};
  const std::vector<float> trace = draw(pulses);
  for (int i = 0; i < samples; ++i) {
    double sum = 0;
    for (const Pulse& pulse : pulses) {
      const double a = std::min(square(pi * frequency * (i * interval - pulse.time)), 1e3);
      sum += pulse.amplitude.re * (1 - 2 * a) * std::exp(-a);
    }
    CHECK(std::abs(trace[i] - sum) < plain_pulse);
  }
}

TEST_CASE("a phase shift is applied to every frequency, and its tails do not wrap round") {
  for (const Complex<double> amplitude : {Complex<double>{0, -1}, {-0.6, 0.8}, {1, 1e-3}}) {
    CHECK(worst_error({0.2017, amplitude}) < plain_pulse);
    CHECK(worst_error({2.85, amplitude}) < plain_pulse);
  }
}

TEST_CASE("attenuated pulses match their spectrum") {
  for (const double t_star : {1e-5, 0.0013, 0.01, 0.037, 0.2, 0.9}) {
    const double peak = std::pow(1 + pi * frequency * t_star / 3, -3);
    CAPTURE(t_star);
    CHECK(worst_error({1.1111, {0.6, -0.8}, t_star}) < attenuated_pulse * peak);
  }
}

TEST_CASE("attenuation is causal: the pulse has a tail but no forerunner") {
  const std::vector<float> trace = draw({{1, {1, 0}, 0.1}});
  const auto energy = [&](int from, int to) {
    double sum = 0;
    for (int i = from; i < to; ++i) sum += square<double>(trace[i]);
    return sum;
  };
  CHECK(energy(0, 220) < forerunner * energy(280, samples));
}

TEST_CASE("the chirp transform is the plain sum, for any step") {
  const std::vector<double> values = {0.3, -1, 2, 0.5, -0.25};
  for (const std::size_t count : {1, 3, 11, 40}) {
    const std::vector<Complex<double>> sums = chirp_transform(values, 0.0371, count);
    for (std::size_t k = 0; k < count; ++k) {
      Complex<double> sum = {0, 0};
      for (std::size_t n = 0; n < values.size(); ++n)
        sum = sum + values[n] * turned_by(0.0371 * double(k * n));
      CHECK(modulus(sums[k] - sum) < sum_rounding);
    }
  }
}

TEST_CASE("a sampled Ricker wavelet draws what the Ricker does, with any phase and attenuation") {
  std::vector<double> values;
  for (int i = -30; i <= 50; ++i) {
    const double a = square(pi * frequency * 0.003 * i);
    values.push_back((1 - 2 * a) * std::exp(-a));
  }
  survey::Wavelet wavelet = survey::Wavelet::sampled(-0.09, 0.003, values);
  CHECK(std::abs(wavelet.peak_frequency - frequency) < found_peak);
  CHECK(std::abs(wavelet.highest_frequency - 2.5 * frequency) < found_highest);
  CHECK(!wavelet.rings());
  for (const double t_star : {0.0, 0.0013, 0.037, 0.9}) {
    for (const double time : {0.0031, 1.1111, 2.85}) {
      const Pulse pulse = {time, {0.6, -0.8}, t_star};
      const std::vector<float> trace = draw(wavelet, pulse, samples);
      double worst = 0;
      for (int i = 0; i < samples; ++i)
        worst = std::max(worst, std::abs(trace[i] - from_spectrum(pulse, i * interval)));
      CHECK(worst < 2 * survey::Wavelet::tolerance);
    }
  }
}

TEST_CASE("an Ormsby wavelet has its closed form in any phase, aliased too, over many windows") {
  using Corners = std::array<double, 4>;
  for (const Corners& f : {Corners{5, 10, 40, 60}, {0, 0, 30, 50}, {0, 20, 20, 45}, {8, 12, 150, 300}}) {
    // Twice the integral of the trapezoid times exp(-2 pi i f u), by parts.
    const auto analytic = [&](double u) {
      const std::complex<double> k = {0, -2 * pi * u};
      const auto ramp = [&](double from, double to) {
        return from == to ? 1.0 / k : (std::exp(k * to) - std::exp(k * from)) / (k * k * (to - from));
      };
      return 2.0 * (ramp(f[2], f[3]) - ramp(f[0], f[1])) / (f[3] + f[2] - f[1] - f[0]);
    };
    for (const double time : {0.0031, 21.7013, 80.3}) {
      const std::vector<float> trace = draw(survey::Wavelet::ormsby(f), {time, {-0.6, 0.8}}, 20'000);
      double worst = 0;
      for (int i = 0; i < std::ssize(trace); ++i)
        worst = std::max(
            worst, std::abs(trace[i] - (std::complex(-0.6, 0.8) * analytic(i * interval - time)).real()));
      CHECK(worst < 2 * survey::Wavelet::tolerance);
    }
  }
}

TEST_CASE("the slow tail of a wavelet with a mean does not wrap round, attenuated or not") {
  constexpr double width = 0.01, delay = 0.04;
  std::vector<double> values;
  for (int i = 0; i <= 120; ++i) values.push_back(std::exp(-square((0.001 * i - delay) / width)));
  const survey::Wavelet wavelet = survey::Wavelet::sampled(0, 0.001, values);
  CHECK(wavelet.peak_frequency == doctest::Approx(1 / (pi * width * std::sqrt(2 * pi))).epsilon(peak_share));
  for (const double t_star : {0.0, 0.004, 0.1}) {
    for (const double time : {0.1, 2.7, 20.0}) {
      const std::vector<float> trace = draw(wavelet, {time, {0.6, -0.8}, t_star}, samples);
      double worst = 0;
      for (int i = 0; i < samples; i += 35) {
        constexpr double step = 0.004;  // the midpoint rule, whose period is 250 s
        std::complex<double> sum = 0;
        for (int k = 0; k < 30'000; ++k) {
          const double f = (k + 0.5) * step;
          const double lag = time + delay - t_star / pi * std::log(f / wavelet.peak_frequency) - i * interval;
          sum += std::polar(std::exp(-square(pi * f * width) - pi * f * t_star), 2 * pi * f * lag);
        }
        sum *= 2 * step * width * std::sqrt(pi) * std::complex(0.6, -0.8);
        worst = std::max(worst, std::abs(trace[i] - sum.real()));
      }
      CHECK(worst < 2 * survey::Wavelet::tolerance);
    }
  }
}

TEST_CASE("the curve through a wavelet's samples passes through them, however rough") {
  const std::vector<double> values = {1, -0.7, 0.9, 0, -0.2};
  const survey::Wavelet wavelet = survey::Wavelet::sampled(0, interval, values);
  CHECK(wavelet.rings());
  const std::vector<float> trace = draw(wavelet, {100 * interval, {1, 0}}, samples);
  for (int i = 0; i < samples; ++i)
    CHECK(std::abs(trace[i] - (i >= 100 && i < 105 ? values[i - 100] : 0)) < at_samples);
}

TEST_CASE("a head wave is left out") {
  CHECK(draw({{1, {not_a_number<double>, not_a_number<double>}}, {1, {1, 0}}}) == draw({{1, {1, 0}}}));
}

TEST_CASE("components") {
  using survey::Component;
  const physics::Elastic water = {1500, 0, 1000}, rock = {3000, 1500, 2000};
  const Incidence p = {physics::Wave::p, {3e-4, -4e-4}};
  const Incidence s = {physics::Wave::s, {3e-4, -4e-4}, physics::sv_handedness(3e-4, -4e-4)};
  CHECK(component_factor(Component::ray, s, rock, rock) == 1);
  CHECK(component_factor(Component::x, p, rock, rock) == doctest::Approx(0.6));
  CHECK(component_factor(Component::z, p, rock, rock) == doctest::Approx(-0.8));
  CHECK(component_factor(Component::x, s, rock, rock) == doctest::Approx(0.8));
  CHECK(component_factor(Component::z, s, rock, rock) == doctest::Approx(0.6));
  CHECK(component_factor(Component::pressure, s, rock, rock) == 0);
  CHECK(component_factor(Component::pressure, p, rock, rock) == 1);
  CHECK(component_factor(Component::pressure, p, water, rock) == doctest::Approx(4e6 / 1.5e6));
}
