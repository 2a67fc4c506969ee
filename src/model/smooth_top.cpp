#include "model/smooth_top.hpp"

#include <array>
#include <cmath>

namespace raytrace::model {
namespace {

/// The result is a cubic B-spline, which unlike an interpolating one cannot overshoot. With its knots this
/// close it is within 1e-4 sigma of the true convolution, for each unit of slope that a corner turns by.
constexpr double knots_a_sigma = 2;
/// However wide the Gaussian, so many pieces follow the half sine that it leaves, to 1e-4 of its height.
constexpr int fewest_cells = 8;
/// The Gaussian is cut off at so many standard deviations, where it is 1e-9 of its peak.
constexpr double kernel_sigmas = 6.4;
/// In widths. Under a wider Gaussian only 3e-9 of any relief is left.
constexpr double widest_sigma = 2;

/// Gauss and Legendre's five points on [-1, 1], and their weights: good to 1e-12 between two knots.
constexpr std::array<std::array<double, 2>, 5> gauss_legendre = {{{-0.906179845938664, 0.236926885056189},
                                                                  {-0.538469310105683, 0.478628670499366},
                                                                  {0, 0.568888888888889},
                                                                  {0.538469310105683, 0.478628670499366},
                                                                  {0.906179845938664, 0.236926885056189}}};

/// A top's relief about its chord, convolved with a Gaussian, at knots from end to end.
class KnotSums {
 public:
  KnotSums(const CurvePiece& chord, int cells, double sigma)
      : chord_(chord),
        cells_(cells),
        spacing_(chord.right / cells),
        // The B-spline itself smooths, with a variance of a third of its spacing squared.
        sigma_(std::sqrt(square(sigma) - square(spacing_) / 3)),
        reach_(static_cast<int>(std::ceil(kernel_sigmas * sigma_ / spacing_))),
        sums_(cells + 1) {}

  void add(const CurvePiece& piece) {
    const CurvePiece relief = difference(piece, chord_);
    for (int cell = static_cast<int>(piece.left / spacing_); cell < cells_ && knot(cell) < piece.right;
         ++cell) {
      const Range part = Range{piece.left, piece.right}.within({knot(cell), knot(cell + 1)});
      for (const auto& [place, weight] : gauss_legendre) {
        const double x = part.middle() + place * part.length() / 2;
        spread(cell, x, value_at(relief, x) * weight * part.length() / 2);
      }
    }
  }

  /// Of the B-spline that has the sums as its coefficients.
  std::vector<HermiteEnd> nodes() const {
    std::vector<HermiteEnd> nodes;
    for (int i = 0; i <= cells_; ++i) {
      const double before = i > 0 ? sums_[i - 1] : -sums_[1];
      const double after = i < cells_ ? sums_[i + 1] : -sums_[i - 1];
      nodes.push_back({knot(i), value_at(chord_, knot(i)) + (before + 4 * sums_[i] + after) / 6,
                       chord_.c1 + (after - before) / (2 * spacing_)});
    }
    return nodes;
  }

 private:
  double knot(int i) const { return spacing_ * i; }

  /// What falls on a knot past an end is what the top's image there gives that knot's image.
  void spread(int cell, double x, double area) {
    const double peak = area / (sigma_ * std::sqrt(2 * pi));
    const int period = 2 * cells_;
    for (int i = cell + 1 - reach_; i <= cell + reach_; ++i) {
      const int folded = (i % period + period) % period;
      if (folded % cells_ == 0) continue;  // at an end the two cancel
      const double share = peak * std::exp(-square((knot(i) - x) / sigma_) / 2);
      if (folded < cells_) {
        sums_[folded] += share;
      } else {
        sums_[period - folded] -= share;
      }
    }
  }

  CurvePiece chord_;
  int cells_;
  double spacing_, sigma_;
  int reach_;  ///< of the Gaussian, in knots
  std::vector<double> sums_;
};

}  // namespace

Top smoothed(const Top& top, double sigma) {
  if (sigma == 0 || (top.bend == 0 && top.pieces.size() == 1)) return top;
  const double width = top.pieces.back().right;
  const double first = depth_at(top, 0);
  sigma = std::min(sigma, widest_sigma * width);
  KnotSums sums({0, width, first, (depth_at(top, width) - first) / width, 0, 0},
                std::max(fewest_cells, static_cast<int>(std::ceil(knots_a_sigma * width / sigma))), sigma);
  for (const CurvePiece& piece : top.pieces) sums.add(piece);
  return top_through(sums.nodes(), width);
}

}  // namespace raytrace::model
