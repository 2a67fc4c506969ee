#include <doctest/doctest.h>

#include <algorithm>
#include <complex>
#include <vector>

#include "products/seismogram.hpp"

using namespace raytrace;
using namespace raytrace::products;

namespace {

constexpr double interval = 0.004;
constexpr double frequency = 20;
constexpr int samples = 700;

std::vector<float> draw(const std::vector<Pulse>& pulses) {
  static const Synthesizer synthesizer({interval, samples, frequency});
  std::vector<float> trace(samples);
  synthesizer.add(pulses, trace);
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
    CHECK(std::abs(trace[i] - sum) < 1e-6);
  }
}

TEST_CASE("a phase shift is applied to every frequency, and its tails do not wrap round") {
  for (const Complex<double> amplitude : {Complex<double>{0, -1}, {-0.6, 0.8}, {1, 1e-3}}) {
    CHECK(worst_error({0.2017, amplitude}) < 1e-6);
    CHECK(worst_error({2.85, amplitude}) < 1e-6);
  }
}

TEST_CASE("attenuated pulses match their spectrum") {
  for (const double t_star : {1e-5, 0.0013, 0.01, 0.037, 0.2, 0.9}) {
    const double peak = std::pow(1 + pi * frequency * t_star / 3, -3);
    CAPTURE(t_star);
    CHECK(worst_error({1.1111, {0.6, -0.8}, t_star}) < 1e-4 * peak);
  }
}

TEST_CASE("attenuation is causal: the pulse has a tail but no forerunner") {
  const std::vector<float> trace = draw({{1, {1, 0}, 0.1}});
  const auto energy = [&](int from, int to) {
    double sum = 0;
    for (int i = from; i < to; ++i) sum += square<double>(trace[i]);
    return sum;
  };
  CHECK(energy(0, 220) < 1e-6 * energy(280, samples));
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
