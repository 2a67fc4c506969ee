#pragma once

#include <algorithm>
#include <functional>
#include <type_traits>

#include "model/formations.hpp"
#include "search/eikonal/facets.hpp"
#include "search/eikonal/polylines.hpp"

namespace raytrace::search {

/// The formations as a lattice holds them. Positions are in cells.
template <int D>
class Strata {
 public:
  using Point = Vec<double, D>;
  using Tops = std::conditional_t<D == 2, Polylines, Facets>;

  Strata(const model::Model& model, const Vec<int, D>& cells, const StopRequest& stop)
      : cells_(cells),
        cell_size_(per_axis(std::divides<double>(), model.extent<D>(), vec_cast<double>(cells))),
        formations_(model::formation_count(model)),
        tops_(model, cells, cell_size_, stop) {}

  const Vec<int, D>& cells() const { return cells_; }
  const Point& cell_size() const { return cell_size_; }
  Point to_model(const Point& point) const { return per_axis(std::multiplies<double>(), point, cell_size_); }
  Point to_cells(const Point& point) const { return per_axis(std::divides<double>(), point, cell_size_); }

  int formations() const { return formations_; }
  const Tops& tops() const { return tops_; }
  /// Straight above or below a point.
  double top(int formation, const Point& point) const { return tops_.top(formation, tops_.place_of(point)); }

  Point within_edges(const Point& point) const {
    return per_axis([](double at, int count) { return std::clamp<double>(at, 0, count); }, point, cells_);
  }

  /// The nearest point of a formation, straight above or below.
  Point into(int formation, const Point& point) const {
    const Point inside = within_edges(point);
    return within_edges(
        at_depth(inside, std::max(top(formation, inside), std::min(point.z, top(formation + 1, inside)))));
  }

  /// The formations whose top, base or inside the point is on. Some may have no thickness there.
  kernels::Span touching(const Point& point) const {
    const typename Tops::Place place = tops_.place_of(point);
    const auto tops_above = [&](double depth) {
      int low = 0;
      for (int high = formations_; low < high;) {
        const int middle = (low + high) / 2;
        if (tops_.top(middle, place) < depth) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    };
    return {std::max(tops_above(point.z - on_top) - 1, 0), tops_above(point.z + on_top)};
  }

 private:
  Vec<int, D> cells_;
  Point cell_size_;
  int formations_;
  Tops tops_;
};

}  // namespace raytrace::search
