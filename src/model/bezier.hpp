#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "model/curve_piece.hpp"
#include "model/grid.hpp"

namespace raytrace::model {

/// A bicubic or tricubic over a box, in Bernstein's form. It lies between the least and the greatest of its
/// ordinates, and their gap to its true range shrinks fourfold each time that the box is halved.
template <int D>
class Bezier {
 public:
  static constexpr int size = D == 2 ? 16 : 64;
  static constexpr int parts = 1 << D;

  /// Of a cell of a grid's B-spline.
  Bezier(const Grid& coefficients, const std::array<std::int64_t, D>& cell) {
    const std::int64_t first = coefficients.index(cell[0] - 1, cell[1] - 1, cell[D - 1] - 1);
    const std::int64_t stride = coefficients.stride(), x_stride = coefficients.x_stride();
    std::visit(
        [&](const auto& all) {
          for (int i = 0; i < size; ++i)
            c_[i] = all[first + (i / 16) * x_stride + (i / 4 % 4) * stride + i % 4];
        },
        coefficients.values);
    for (int axis = 0; axis < D; ++axis) {
      along(axis, [](double& a, double& b, double& c, double& d) {
        const double third = (c - b) / 3;
        a = b + ((a - b) + (c - b)) / 6;
        d = c + ((d - c) + (b - c)) / 6;
        b += third;
        c -= third;
      });
    }
  }

  /// Of a plane: its value at the box's first corner, and its rise along each side.
  Bezier(double value, const Vec<double, D>& rise) {
    for (int i = 0; i < size; ++i) {
      c_[i] = value;
      for (int axis = 0; axis < D; ++axis) c_[i] += rise[axis] * (i / step_of(axis) % 4) / 3;
    }
  }

  Range range() const {
    const auto [least, most] = std::ranges::minmax(c_);
    return {least, most};
  }

  /// The range of the values at the corners, which it does take.
  Range at_corners() const {
    Range range;
    for (int corner = 0; corner < parts; ++corner) {
      int i = 0;
      for (int axis = 0; axis < D; ++axis) i += 3 * (corner >> axis & 1) * step_of(axis);
      range.take(c_[i]);
    }
    return range;
  }

  /// Bounds the size of its first and second derivatives along an axis, in a box of side 1.
  std::pair<double, double> slope_and_bend(int axis) const {
    double slope = 0, bend = 0;
    Bezier(*this).along(axis, [&](double a, double b, double c, double d) {
      slope = std::max({slope, std::abs(b - a), std::abs(c - b), std::abs(d - c)});
      bend = std::max({bend, std::abs((a - b) + (c - b)), std::abs((b - c) + (d - c))});
    });
    return {3 * slope, 6 * bend};
  }

  /// Keeps the part between two shares of a side, which may lie a little outside 0 to 1.
  void narrow(int axis, double from, double to) {
    if (from == 0 && to == 1) return;
    along(axis, [&](double& a, double& b, double& c, double& d) {
      const auto mix = [](double p, double q, double t) { return p + t * (q - p); };
      const auto blossom = [&](double r, double s, double t) {
        const double middle = mix(b, c, r);
        return mix(mix(mix(a, b, r), middle, s), mix(middle, mix(c, d, r), s), t);
      };
      std::tie(a, b, c, d) = std::tuple(blossom(from, from, from), blossom(from, from, to),
                                        blossom(from, to, to), blossom(to, to, to));
    });
  }

  /// A quarter or an eighth: bit `axis` of `index` picks the far half of that side.
  Bezier part(int index) const {
    Bezier result = *this;
    for (int axis = 0; axis < D; ++axis) {
      const double from = 0.5 * (index >> axis & 1);
      result.narrow(axis, from, from + 0.5);
    }
    return result;
  }

  Bezier operator-(const Bezier& other) const {
    Bezier result = *this;
    for (int i = 0; i < size; ++i) result.c_[i] -= other.c_[i];
    return result;
  }

 private:
  static int step_of(int axis) { return 1 << (2 * (D - 1 - axis)); }

  template <class Change>
  void along(int axis, Change change) {
    const int step = step_of(axis);
    for (int block = 0; block < size; block += 4 * step) {
      for (int i = block; i < block + step; ++i)
        change(c_[i], c_[i + step], c_[i + 2 * step], c_[i + 3 * step]);
    }
  }

  std::array<double, size> c_{};
};

}  // namespace raytrace::model
