#include "model/top.hpp"

#include <cmath>
#include <utility>

namespace raytrace::model {
namespace {

/// As a share of the width. Two joins that are closer are one, reached by two roundings.
constexpr double shortest_piece = 1e-10;
/// As a share of the width: some hundreds of roundings. Pieces that agree this closely are one polynomial.
constexpr double same_curve = 1e-13;
/// A smaller change of dz/dx at a join is the rounding of a spline's slopes, not a kink.
constexpr double least_slope_jump = 1e-9;

double magnitude(const Range& range) { return std::max(-range.low, range.high); }

/// Cuts pieces to the width, and joins those that are one polynomial.
std::vector<CurvePiece> merged_pieces(const std::vector<CurvePiece>& pieces, double width) {
  std::vector<CurvePiece> kept;
  for (const CurvePiece& piece : pieces) {
    const double left = kept.empty() ? 0 : kept.back().right;
    const double right = std::min(piece.right, width);
    if (right - left <= shortest_piece * width) continue;
    const CurvePiece cut = over(piece, left, right);
    if (!kept.empty() && magnitude(range_of(difference(cut, kept.back()))) <= same_curve * width) {
      kept.back().right = right;
    } else {
      kept.push_back(cut);
    }
  }
  kept.back().right = width;
  return kept;
}

/// The slopes at the nodes, from the runs and the chords' slopes between them (de Boor, chapter 4).
std::vector<double> not_a_knot_slopes(const std::vector<double>& run, const std::vector<double>& chord) {
  const std::size_t n = run.size();
  if (n == 2) {
    const double bend = (chord[1] - chord[0]) / (run[0] + run[1]);
    return {chord[0] - bend * run[0], chord[0] + bend * run[0], chord[1] + bend * run[1]};
  }
  struct Row {
    double before, diagonal, after, sum;
  };
  const auto end_sum = [&](std::size_t outer, std::size_t inner) {
    return ((3 * run[outer] + 2 * run[inner]) * run[inner] * chord[outer] +
            square(run[outer]) * chord[inner]) /
           (run[outer] + run[inner]);
  };
  std::vector<Row> rows = {{0, run[1], run[0] + run[1], end_sum(0, 1)}};
  for (std::size_t i = 1; i < n; ++i) {
    rows.push_back(
        {run[i], 2 * (run[i - 1] + run[i]), run[i - 1], 3 * (run[i] * chord[i - 1] + run[i - 1] * chord[i])});
  }
  rows.push_back({run[n - 1] + run[n - 2], run[n - 2], 0, end_sum(n - 1, n - 2)});

  // The rows are tridiagonal: eliminate downward, then substitute upward.
  for (std::size_t i = 1; i <= n; ++i) {
    const double factor = rows[i].before / rows[i - 1].diagonal;
    rows[i].diagonal -= factor * rows[i - 1].after;
    rows[i].sum -= factor * rows[i - 1].sum;
  }
  std::vector<double> slopes(n + 1, rows[n].sum / rows[n].diagonal);
  for (std::size_t i = n; i-- > 0;)
    slopes[i] = (rows[i].sum - rows[i].after * slopes[i + 1]) / rows[i].diagonal;
  return slopes;
}

/// The spline's pieces. Each is a step for rays to take, and under `at: top` a block, so a run of them that
/// one cubic follows closely is replaced by it.
std::vector<CurvePiece> spline_pieces(const std::vector<HermiteEnd>& nodes, double width) {
  /// As a share of the width: a tenth of Model::rounding, so that tops which touch still do.
  constexpr double greatest_stray = 1e-10;
  constexpr std::size_t shortest_run = 4;  // fewer are not worth a change in the last digits
  const auto is_one_cubic = [&](std::size_t first, std::size_t last) {
    const CurvePiece whole = hermite(nodes[first], nodes[last]);
    for (std::size_t i = first; i < last; ++i) {
      if (magnitude(range_of(difference(hermite(nodes[i], nodes[i + 1]), whole))) > greatest_stray * width)
        return false;
    }
    return true;
  };
  std::vector<CurvePiece> pieces;
  for (std::size_t first = 0, run = 1; first + 1 < nodes.size(); first += std::exchange(run, 1)) {
    for (std::size_t longer = shortest_run;
         first + longer < nodes.size() && is_one_cubic(first, first + longer); longer *= 2)
      run = longer;
    pieces.push_back(hermite(nodes[first], nodes[first + run]));
  }
  return pieces;
}

}  // namespace

Top top_from(const std::vector<CurvePiece>& pieces, double width) {
  Top top = {.pieces = merged_pieces(pieces, width)};
  Range slopes;
  bool kinked = false;
  double last_slope = top.pieces.front().c1;
  for (const CurvePiece& piece : top.pieces) {
    slopes.take(range_of(derivative(piece)));
    // A curve leaves its chord by at most max|z''| run^2 / 8.
    top.bend = std::max(top.bend, magnitude(range_of(derivative(derivative(piece)))) / 8);
    kinked = kinked || std::abs(piece.c1 - last_slope) > least_slope_jump;
    if (physics::is_corner(last_slope, piece.c1)) {
      top.corners.push_back(piece.left);
    } else {
      top.ripple = std::max(top.ripple, std::abs(piece.c1 - last_slope));
    }
    last_slope = slope_at(piece, piece.right);
  }
  top.steepest = magnitude(slopes);
  // With kinks, by at most the range of its slopes times run / 4; this allows twice that.
  top.kink = kinked ? slopes.length() / 2 : 0;
  return top;
}

Top flat_top(double depth, double width) { return {.pieces = {{0, width, depth, 0, 0, 0}}}; }

Top top_through(const std::vector<double>& x, const std::vector<double>& z, Shape shape, double width) {
  std::vector<double> run;
  std::vector<double> chord;
  std::vector<CurvePiece> pieces;
  for (std::size_t i = 1; i < x.size(); ++i) {
    run.push_back(x[i] - x[i - 1]);
    chord.push_back((z[i] - z[i - 1]) / run.back());
    pieces.push_back({x[i - 1], x[i], z[i - 1], chord.back(), 0, 0});
  }
  if (shape == Shape::spline && x.size() > 2) {
    const std::vector<double> slopes = not_a_knot_slopes(run, chord);
    std::vector<HermiteEnd> nodes;
    for (std::size_t i = 0; i < x.size(); ++i) nodes.push_back({x[i], z[i], slopes[i]});
    return top_through(nodes, width);
  }
  return top_from(pieces, width);
}

Top top_through(const std::vector<HermiteEnd>& nodes, double width) {
  return top_from(spline_pieces(nodes, width), width);
}

Top deeper_of(const Top& a, const Top& b) {
  if (least_thickness(b, a).size >= 0) return a;
  std::vector<double> meetings;
  for (const CurvePiece& gap : gaps_between(a, b)) {
    for (const double x : crossings(gap, 0)) meetings.push_back(x);
  }
  const std::vector<double> joins = joins_of({&a, &b}, meetings);
  std::vector<CurvePiece> pieces;
  for (std::size_t i = 1; i < joins.size(); ++i) {
    const CurvePiece of_a = piece_over(a, joins[i - 1], joins[i]);
    const CurvePiece of_b = piece_over(b, joins[i - 1], joins[i]);
    pieces.push_back(range_of(difference(of_a, of_b)).middle() >= 0 ? of_a : of_b);
  }
  return top_from(pieces, joins.back());
}

CurvePiece piece_over(const Top& top, double left, double right) {
  const int index = physics::strip_at(top.pieces.data(), top.view().count, (left + right) / 2);
  return over(top.pieces[index], left, right);
}

Range depths_of(const Top& top) {
  Range depths;
  for (const CurvePiece& piece : top.pieces) depths.take(range_of(piece));
  return depths;
}

std::vector<double> joins_of(const std::vector<const Top*>& tops, std::vector<double> more) {
  const double width = tops.front()->pieces.back().right;
  for (const Top* top : tops) {
    for (const CurvePiece& piece : top->pieces) more.push_back(piece.right);
  }
  std::sort(more.begin(), more.end());
  std::vector<double> joins = {0};
  for (const double x : more) {
    if (x - joins.back() > shortest_piece * width) joins.push_back(x);
  }
  joins.back() = width;
  return joins;
}

std::vector<CurvePiece> gaps_between(const Top& upper, const Top& lower) {
  const std::vector<double> joins = joins_of({&upper, &lower});
  std::vector<CurvePiece> gaps;
  for (std::size_t i = 1; i < joins.size(); ++i) {
    gaps.push_back(
        difference(piece_over(lower, joins[i - 1], joins[i]), piece_over(upper, joins[i - 1], joins[i])));
  }
  return gaps;
}

Thickness least_thickness(const Top& upper, const Top& lower) {
  Thickness least = {0, std::numeric_limits<double>::infinity()};
  for (const CurvePiece& gap : gaps_between(upper, lower)) {
    for (const double x : turning_points(gap)) {
      if (value_at(gap, x) < least.size) least = {x, value_at(gap, x)};
    }
  }
  return least;
}

}  // namespace raytrace::model
