#pragma once

#include <span>
#include <vector>

#include "base/stop.hpp"
#include "kernels/eikonal/cut_lattice.hpp"
#include "model/model.hpp"
#include "search/eikonal/cells.hpp"

namespace raytrace::search {

/// The tops of a 2-D model as a lattice holds them. Positions are in cells.
///
/// Each top is a polyline through *knots* that all tops share: one on each column of nodes, and a few between
/// where a top has a kink or a tight bend. A *strip* reaches from its knot to the next.
class Polylines {
 public:
  using Point = Vec<double, 2>;

  /// How far a polyline may stray from its top. That costs a crossing 2% of a cell's time at the most.
  static constexpr double most_stray = 0.02;

  Polylines(const model::Model& model, const Vec<int, 2>& cells, const Point& cell_size,
            const StopRequest& stop);

  kernels::Span strips_in(int column) const { return {first_knot_[column], first_knot_[column + 1]}; }
  double knot(int index) const { return knots_[index]; }
  /// Each formation's top at a knot, then a depth below everything.
  std::span<const double> tops_at(int knot) const {
    return std::span(tops_).subspan(static_cast<std::size_t>(knot) * (formations_ + 1), formations_ + 1);
  }
  /// Calls visit(tops) for each knot of a column of cells.
  template <class Visit>
  void for_each_knot(const Vec<int, 2>& cell, Visit visit) const {
    for (int knot = first_knot_[cell.x]; knot <= first_knot_[cell.x + 1]; ++knot) visit(tops_at(knot));
  }

  /// A point of the map, between its knots.
  struct Place {
    int strip;
    double x;
  };
  Place place_of(const Point& point) const { return {strip_at(point.x), point.x}; }
  double top(int formation, const Place& place) const;

  /// Whether a formation has some area in a strip.
  bool is_in(int formation, int strip) const;
  /// Whether the straight line between two points of a formation stays in it.
  bool joins(int formation, const Point& one, const Point& other) const;

 private:
  int strip_at(double x) const;
  void add_knot(const model::Model& model, double x, const Point& cell_size);

  Vec<int, 2> cells_;
  int formations_;
  std::vector<int> first_knot_;  ///< by column of nodes
  std::vector<double> knots_;
  std::vector<double> tops_;  ///< by knot, then formation
};

}  // namespace raytrace::search
