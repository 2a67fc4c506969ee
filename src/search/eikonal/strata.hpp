#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "base/stop.hpp"
#include "kernels/eikonal/cut_lattice.hpp"
#include "model/model.hpp"

namespace raytrace::search {

/// The formations as a lattice holds them. Positions are in cells: a column and a row.
///
/// Each top is a polyline through *knots* that all tops share: one on each column of nodes, and a few between
/// where a top has a kink or a tight bend. A *strip* reaches from its knot to the next.
class Strata {
 public:
  using Point = Vec<double, 2>;

  /// Positions are rounded to multiples of this, so that corners either coincide or differ in float32.
  static constexpr double grain = 0x1p-19;
  /// How far a polyline may stray from its top. That costs a crossing 2% of a cell's time at the most.
  static constexpr double most_stray = 0.02;

  static double to_grain(double position) { return std::rint(position / grain) * grain; }

  Strata(const model::Model& model, const Vec<int, 2>& cells, const StopRequest& stop);

  const Vec<int, 2>& cells() const { return cells_; }
  const Point& cell_size() const { return cell_size_; }
  Point to_model(const Point& point) const { return {point.x * cell_size_.x, point.z * cell_size_.z}; }
  Point to_cells(const Point& point) const { return {point.x / cell_size_.x, point.z / cell_size_.z}; }

  int formations() const { return formations_; }
  kernels::Span strips_in(int column) const { return {first_knot_[column], first_knot_[column + 1]}; }
  double knot(int index) const { return knots_[index]; }
  /// Each formation's top at a knot, then a depth below everything.
  std::span<const double> tops_at(int knot) const {
    return std::span(tops_).subspan(static_cast<std::size_t>(knot) * (formations_ + 1), formations_ + 1);
  }
  double top(int formation, double x) const { return top_in(strip_at(x), formation, x); }

  /// Whether a formation has some area in a strip.
  bool is_in(int formation, int strip) const;
  /// The nearest point of a formation, straight above or below.
  Point into(int formation, const Point& point) const;
  /// The formations whose top, base or inside the point is on. Some may have no thickness there.
  kernels::Span touching(const Point& point) const;
  /// Whether the straight line between two points of a formation stays in it.
  bool joins(int formation, const Point& one, const Point& other) const;

 private:
  int strip_at(double x) const;
  double top_in(int strip, int formation, double x) const;
  void add_knot(const model::Model& model, double x);

  Vec<int, 2> cells_;
  Point cell_size_;
  int formations_;
  std::vector<int> first_knot_;  ///< by column of nodes
  std::vector<double> knots_;
  std::vector<double> tops_;  ///< by knot, then formation
};

}  // namespace raytrace::search
