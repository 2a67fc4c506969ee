#include "model/smoothing.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <vector>

#include "model/lines.hpp"

namespace raytrace::model {
namespace {

using Complex = std::complex<double>;

/// For t >= 0, exp(-t^2 / 2) is the real part of the sum of weight * exp(rate * t), to within 6e-6:
/// Deriche's form, fitted by least squares with three terms.
struct Term {
  Complex weight, rate;
};
constexpr std::array<Term, 3> gaussian_terms = {{
    {{3.14404345783, -7.23737002535}, {-2.17861501258, 0.526409803073}},
    {{-2.30092155163, 0.894015225561}, {-2.14745011635, 1.61553120762}},
    {{0.156872740781, 0.0459040105715}, {-2.0749096378, 2.85568087677}},
}};

/// Convolution with weight * pole^n, which is the recursion s = pole * s + value.
struct Recursion {
  Complex weight, pole;

  /// Adds its result to `sum` on a run of `count` nodes in the direction of `step`. It starts from the
  /// state that an endless run of the first value leaves.
  void add(const LineValues* __restrict value, LineValues* __restrict sum, std::int64_t count,
           int step) const {
    const Complex steady = 1.0 / (1.0 - pole);
    const Recursion local = *this;
    LineValues re;
    LineValues im;
    for (int k = 0; k < lines_at_once; ++k) {
      re[k] = steady.real() * (*value)[k];
      im[k] = steady.imag() * (*value)[k];
    }
    for (std::int64_t i = 0; i != count * step; i += step) {
#pragma GCC unroll 1
      for (int k = 0; k < lines_at_once; ++k) {
        const double next = (value[i][k] - local.pole.imag() * im[k]) + local.pole.real() * re[k];
        im[k] = local.pole.real() * im[k] + local.pole.imag() * re[k];
        re[k] = next;
        sum[i][k] += local.weight.real() * re[k] - local.weight.imag() * im[k];
      }
    }
  }
};

class Gaussian {
 public:
  /// `sigma` is in nodes.
  explicit Gaussian(double sigma) {
    // Any narrower one is the identity too (a neighbour's weight is 1e-18), and this keeps the poles finite.
    constexpr double least_sigma = 0.05;
    double area = 0;
    for (std::size_t i = 0; i < recursions_.size(); ++i) {
      const Complex pole = std::exp(gaussian_terms[i].rate / std::max(sigma, least_sigma));
      recursions_[i] = {gaussian_terms[i].weight, pole};
      area += (gaussian_terms[i].weight * (1.0 + pole) / (1.0 - pole)).real();
    }
    for (Recursion& recursion : recursions_) {
      recursion.weight /= area;
      centre_ += recursion.weight.real();
    }
  }

  void apply(std::span<LineValues> nodes, std::span<LineValues> sum) const {
    const auto count = static_cast<std::int64_t>(nodes.size());
    // Both directions count the node itself.
    for (std::int64_t i = 0; i < count; ++i) {
      for (int k = 0; k < lines_at_once; ++k) sum[i][k] = -centre_ * nodes[i][k];
    }
    for (const Recursion& recursion : recursions_) {
      recursion.add(nodes.data(), sum.data(), count, 1);
      recursion.add(&nodes.back(), &sum[count - 1], count, -1);
    }
    std::copy_n(sum.begin(), count, nodes.begin());
  }

 private:
  std::array<Recursion, gaussian_terms.size()> recursions_;
  double centre_ = 0;
};

std::span<LineValues> nodes_of(std::span<LineValues> line) { return line.subspan(1, line.size() - 2); }

void invert(std::span<LineValues> nodes) {
  for (LineValues& values : nodes) {
    for (double& value : values) value = 1 / value;
  }
}

/// Less its chord, a line that goes on as its image through each end is odd and periodic.
LineFilter mirrored_gaussian(const Axis& axis, double sigma) {
  constexpr double widest = 2;  // in the line's lengths: that leaves only the chord, to 3e-9
  const std::int64_t cells = axis.count - 1;
  const double width = std::min(sigma / axis.spacing, widest * static_cast<double>(cells));
  const auto margin = static_cast<std::int64_t>(std::ceil(smoothing_reach * width));
  return [=, gaussian = Gaussian(width)](std::span<LineValues> line, std::span<LineValues> /*scratch*/) {
    const std::span<LineValues> nodes = nodes_of(line);
    const auto chord = [&](std::int64_t i, int k) {
      return std::lerp(nodes.front()[k], nodes.back()[k],
                       static_cast<double>(i) / static_cast<double>(cells));
    };
    std::vector<LineValues> wave(cells + 1 + 2 * margin), sum(wave.size());
    for (std::int64_t i = 0; i < std::ssize(wave); ++i) {
      const std::int64_t phase = (i + margin * (2 * cells - 1)) % (2 * cells);
      const std::int64_t node = std::min(phase, 2 * cells - phase);
      for (int k = 0; k < lines_at_once; ++k)
        wave[i][k] = (node == phase ? 1 : -1) * (nodes[node][k] - chord(node, k));
    }
    gaussian.apply(wave, sum);
    for (std::int64_t i = 1; i < cells; ++i) {
      for (int k = 0; k < lines_at_once; ++k) nodes[i][k] = chord(i, k) + wave[margin + i][k];
    }
  };
}

}  // namespace

void smooth_depths(Grid& depths, double sigma, const Context& context) {
  filter_along_z(depths, mirrored_gaussian(depths.z, sigma), context);
  filter_along_x(depths, mirrored_gaussian(depths.x, sigma), context);
}

void smooth(Grid& grid, double sigma, Smoothed what, const Context& context) {
  const Gaussian down(sigma / grid.z.spacing);
  const Gaussian abreast(sigma / grid.y.spacing);
  const Gaussian across(sigma / grid.x.spacing);
  filter_along_z(
      grid,
      [&](std::span<LineValues> line, std::span<LineValues> scratch) {
        if (what == Smoothed::reciprocals) invert(nodes_of(line));
        down.apply(nodes_of(line), scratch);
      },
      context);
  filter_along_y(
      grid,
      [&](std::span<LineValues> line, std::span<LineValues> scratch) {
        abreast.apply(nodes_of(line), scratch);
      },
      context);
  filter_along_x(
      grid,
      [&](std::span<LineValues> line, std::span<LineValues> scratch) {
        across.apply(nodes_of(line), scratch);
        if (what == Smoothed::reciprocals) invert(nodes_of(line));
      },
      context);
}

}  // namespace raytrace::model
