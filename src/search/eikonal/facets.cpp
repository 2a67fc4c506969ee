#include "search/eikonal/facets.hpp"

#include <algorithm>

namespace raytrace::search {

Facets::Facets(const model::Model& model, const Vec<int, 3>& cells, const Point& cell_size,
               const StopRequest& stop)
    : cells_(cells), formations_(model.layer_count()), is_crossed_(number_of(on_map(cells)) + 1) {
  tops_.reserve(is_crossed_.size() * (formations_ + 1));
  for_each_index(Knot(0, 0), on_map(cells), [&](const Knot& knot) {
    stop.throw_if_made();
    add_knot(model, knot, cell_size);
  });
  for_each_index(Knot(0, 0), on_map(cells) - Knot(1, 1), [&](const Knot& knot) {
    stop.throw_if_made();
    is_crossed_[number_of(knot)] = fits_other_diagonal(model, knot, cell_size) ? 1 : 0;
  });
}

/// A layer starts no higher than those before it, and tops that nearly touch come out equal.
void Facets::add_knot(const model::Model& model, const Knot& knot, const Point& cell_size) {
  double above = 0;
  for (const model::Layer3d& layer : model.layers3d) {
    const double rows = layer.top.at(knot[0] * cell_size.x, knot[1] * cell_size.y) / cell_size.z;
    if (rows > above + on_row) above = rounded_rows(rows);
    tops_.push_back(above);
  }
  tops_.push_back(huge<double>);
}

/// A diagonal across a valley would dam it.
bool Facets::fits_other_diagonal(const model::Model& model, const Knot& first, const Point& cell_size) const {
  double gain = 0;
  for (int formation = 0; formation < formations_; ++formation) {
    const auto at = [&](int x, int y) { return tops_at(first + Knot(x, y))[formation]; };
    const double usual = (at(0, 0) + at(1, 1)) / 2, other = (at(1, 0) + at(0, 1)) / 2;
    if (std::abs(usual - other) <= on_row) continue;
    const double middle =
        model.top_at(formation, (first[0] + 0.5) * cell_size.x, (first[1] + 0.5) * cell_size.y) / cell_size.z;
    gain += std::abs(usual - middle) - std::abs(other - middle);
  }
  return gain > on_row;
}

std::array<Facets::Triangle, 2> Facets::halves_of(const Vec<int, 3>& cell) const {
  const Knot a = on_map(cell), b = a + Knot(1, 0), c = a + Knot(1, 1), d = a + Knot(0, 1);
  if (is_crossed_[number_of(a)] != 0) return {{{a, b, d}, {c, d, b}}};
  return {{{b, c, a}, {d, a, c}}};
}

Facets::Place Facets::place_of(const Point& point) const {
  const auto index = [](double at, int count) { return static_cast<int>(std::clamp(at, 0.0, count - 1.0)); };
  const Vec<int, 3> cell = per_axis(index, point, cells_);
  // Each half starts at its right angle.
  const auto within = [&](const Triangle& half) {
    const Vec<double, 2> offset = on_map(point) - vec_cast<double>(half[0]);
    return Place{{tops_at(half[0]).data(), tops_at(half[1]).data(), tops_at(half[2]).data()},
                 dot(offset, vec_cast<double>(half[1] - half[0])),
                 dot(offset, vec_cast<double>(half[2] - half[0]))};
  };
  const std::array<Triangle, 2> halves = halves_of(cell);
  const Place place = within(halves[0]);
  return place.second + place.third <= 1 ? place : within(halves[1]);
}

bool Facets::joins(int formation, const Point& one, const Point& other) const {
  constexpr double looks_a_cell = 3;     // a facet's edge cannot stand far out between these
  constexpr double leeway = 2 * on_row;  // a line along a plane passes knots that were moved onto rows
  const int looks = 1 + static_cast<int>(looks_a_cell * norm(on_map(other - one)));
  for (int i = 0; i < looks; ++i) {
    const Point point = one + ((i + 0.5) / looks) * (other - one);
    const Place place = place_of(point);
    const double high = top(formation, place), low = top(formation + 1, place);
    if (low <= high || high >= cells_.z || point.z < high - leeway || point.z > low + leeway) return false;
  }
  return true;
}

}  // namespace raytrace::search
