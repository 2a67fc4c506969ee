#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/stop.hpp"
#include "kernels/eikonal/cut_lattice.hpp"
#include "model/model.hpp"
#include "search/eikonal/cells.hpp"

namespace raytrace::search {

/// The tops of a 3-D model as a lattice holds them. Positions are in cells.
///
/// Each vertical line of nodes is a *knot*. A diagonal halves each square of the map, and over each half
/// every top is a plane through its depths at the three knots.
class Facets {
 public:
  using Point = Vec<double, 3>;
  using Knot = Vec<int, 2>;  ///< its indices along x and y
  /// It turns from x toward y.
  using Triangle = std::array<Knot, 3>;

  /// How far a facet strays from its top on a lattice that does not miss the model's detail.
  static constexpr double most_stray = 0.25;

  Facets(const model::Model& model, const Vec<int, 3>& cells, const Point& cell_size,
         const StopRequest& stop);

  /// Each formation's top at a knot, then a depth below everything.
  std::span<const double> tops_at(const Knot& knot) const {
    return std::span(tops_).subspan(number_of(knot) * (formations_ + 1), formations_ + 1);
  }
  /// Calls visit(tops) for each knot of a column of cells.
  template <class Visit>
  void for_each_knot(const Vec<int, 3>& cell, Visit visit) const {
    for (int corner = 0; corner < 4; ++corner) visit(tops_at(on_map(cell) + kernels::unpacked<2>(corner, 1)));
  }
  std::array<Triangle, 2> halves_of(const Vec<int, 3>& cell) const;

  /// A point of the map, as a mean of knots.
  struct Place {
    std::array<const double*, 3> tops;
    double second, third;  ///< their weights
  };
  Place place_of(const Point& point) const;
  static double top(int formation, const Place& place) {
    const double first = place.tops[0][formation];
    return first + place.second * (place.tops[1][formation] - first) +
           place.third * (place.tops[2][formation] - first);
  }

  /// Whether the straight line between two points of a formation stays in it.
  bool joins(int formation, const Point& one, const Point& other) const;

 private:
  std::size_t number_of(const Knot& knot) const {
    return static_cast<std::size_t>(knot[0]) * (cells_.y + 1) + knot[1];
  }
  void add_knot(const model::Model& model, const Knot& knot, const Point& cell_size);
  bool fits_other_diagonal(const model::Model& model, const Knot& first, const Point& cell_size) const;

  Vec<int, 3> cells_;
  int formations_;
  std::vector<double> tops_;  ///< by knot, then formation
  /// By a square's first knot: whether its diagonal is the one that does not start there.
  std::vector<std::uint8_t> is_crossed_;
};

}  // namespace raytrace::search
