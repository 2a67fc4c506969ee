#include "model/spline.hpp"

#include <algorithm>

#include "model/lines.hpp"

// Along a line with nodes y[1..n] at unit spacing, let m be the spline's second derivative at the nodes.
// Then m[i-1] + 4 m[i] + m[i+1] = 6 (y[i-1] - 2 y[i] + y[i+1]), and the coefficients are y - m / 6.
namespace raytrace::model {
namespace {

/// a - 2 b + c.
LineValues second_difference(const LineValues& a, const LineValues& b, const LineValues& c) {
  LineValues result;
  for (int k = 0; k < lines_at_once; ++k) result[k] = (a[k] - b[k]) + (c[k] - b[k]);
  return result;
}

/// The value after `far` and `near` that gives `near` the second difference `bend`.
LineValues continued(const LineValues& far, const LineValues& near, const LineValues& bend = {}) {
  LineValues result;
  for (int k = 0; k < lines_at_once; ++k) result[k] = near[k] + (near[k] - far[k]) + bend[k];
  return result;
}

/// Reciprocal pivots of Gaussian elimination on (1, 4, 1). They converge by a factor of 14 a row, so
/// the last in the table stands for all later ones.
double pivot(std::int64_t row) {
  static constexpr std::array<double, 32> pivots = [] {
    std::array<double, 32> table = {0.25};
    for (std::size_t i = 1; i < table.size(); ++i) table[i] = 1 / (4 - table[i - 1]);
    return table;
  }();
  return pivots[std::min<std::size_t>(row, pivots.size() - 1)];
}

/// Not-a-knot: one cubic spans the first three nodes, so m[2] is their second difference. Likewise m[n-1].
void second_derivatives(std::span<const LineValues> y, std::span<LineValues> m, std::int64_t n) {
  if (n < 4) {
    std::fill(m.begin(), m.end(), n == 3 ? second_difference(y[1], y[2], y[3]) : LineValues{});
    return;
  }
  m[2] = second_difference(y[1], y[2], y[3]);
  m[n - 1] = second_difference(y[n - 2], y[n - 1], y[n]);
  for (std::int64_t i = 3; i <= n - 2; ++i) {
    const double factor = pivot(i - 3);
    LineValues row = second_difference(y[i - 1], y[i], y[i + 1]);
    for (int k = 0; k < lines_at_once; ++k) row[k] = (6 * row[k] - m[i - 1][k]) * factor;
    m[i] = row;
  }
  for (std::int64_t i = n - 2; i >= 3; --i) {
    const double factor = pivot(i - 3);
    for (int k = 0; k < lines_at_once; ++k) m[i][k] -= factor * m[i + 1][k];
  }
  m[1] = continued(m[3], m[2]);
  m[n] = continued(m[n - 2], m[n - 1]);
}

void fit_not_a_knot(std::span<LineValues> line, std::span<LineValues> m) {
  const auto n = static_cast<std::int64_t>(line.size()) - 2;
  second_derivatives(line, m, n);
  for (std::int64_t i = 1; i <= n; ++i) {
    LineValues coefficient = line[i];
    for (int k = 0; k < lines_at_once; ++k) coefficient[k] -= m[i][k] * (1.0 / 6);
    line[i] = coefficient;
  }
  line[0] = continued(line[2], line[1], m[1]);
  line[n + 1] = continued(line[n - 1], line[n], m[n]);
}

void continue_linearly(std::span<LineValues> line, std::span<LineValues> /*scratch*/) {
  const std::size_t n = line.size() - 2;
  line[0] = continued(line[2], line[1]);
  line[n + 1] = continued(line[n - 1], line[n]);
}

}  // namespace

void fit_spline(Grid& grid, Interpolation interpolation, const Context& context) {
  const LineFilter filter = interpolation == Interpolation::spline ? fit_not_a_knot : continue_linearly;
  filter_along_z(grid, filter, context);
  filter_along_y(grid, filter, context);
  filter_along_x(grid, filter, context);
}

}  // namespace raytrace::model
