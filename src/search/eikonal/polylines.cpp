#include "search/eikonal/polylines.hpp"

#include <algorithm>

#include "model/formations.hpp"
#include "survey/lattice.hpp"

namespace raytrace::search {
namespace {

/// A strip is at least this wide, so that a cliff's faces keep their direction in float32.
constexpr double narrowest_strip = 64 * grain;

/// A place in a strip, and how far a top is from its chord there.
struct Stray {
  double x = 0;
  double distance = 0;
};

/// A cubic strays most near its middle or its quarters, and a chain of them at a join. All is in cells.
Stray worst_stray(const model::Top& top, double left, double right, const Vec<double, 2>& cell_size) {
  const auto depth = [&](double x) { return model::depth_at(top, x * cell_size.x) / cell_size.z; };
  const double start = depth(left), slope = (depth(right) - start) / (right - left);
  Stray worst;
  const auto look_at = [&](double x) {
    x = std::clamp(to_grain(x), left + narrowest_strip, right - narrowest_strip);
    const double distance = std::abs(depth(x) - start - slope * (x - left)) / std::hypot(1, slope);
    if (distance > worst.distance) worst = {x, distance};
  };
  const int count = static_cast<int>(top.pieces.size());
  int piece = physics::strip_at(top.pieces.data(), count, left * cell_size.x);
  for (; piece < count && top.pieces[piece].right < right * cell_size.x; ++piece)
    look_at(top.pieces[piece].right / cell_size.x);
  for (const double share : {0.25, 0.5, 0.75}) look_at(std::lerp(left, right, share));
  return worst;
}

/// The knots of a column, its two sides included, each put where the polylines so far stray most
/// (Douglas and Peucker, 1973).
std::vector<double> knots_of(const model::Model& model, int column, const Vec<double, 2>& cell_size) {
  std::vector<double> knots = {column + 0.0, column + 1.0};
  while (std::ssize(knots) <= survey::most_strips_a_column) {
    Stray worst;
    for (int formation = 0; formation < model::formation_count(model); ++formation) {
      const model::Top& top = model::top_of(model, formation);
      for (std::size_t i = 1; top.steepest > 0 && i < knots.size(); ++i) {
        if (knots[i] - knots[i - 1] < 2 * narrowest_strip) continue;
        const Stray stray = worst_stray(top, knots[i - 1], knots[i], cell_size);
        if (stray.distance > worst.distance) worst = stray;
      }
    }
    if (worst.distance <= Polylines::most_stray) break;
    knots.insert(std::upper_bound(knots.begin(), knots.end(), worst.x), worst.x);
  }
  return knots;
}

}  // namespace

Polylines::Polylines(const model::Model& model, const Vec<int, 2>& cells, const Point& cell_size,
                     const StopRequest& stop)
    : cells_(cells), formations_(model::formation_count(model)) {
  for (int column = 0; column < cells.x; ++column) {
    stop.throw_if_made();
    first_knot_.push_back(static_cast<int>(knots_.size()));
    const std::vector<double> knots = knots_of(model, column, cell_size);
    std::for_each(knots.begin(), knots.end() - 1, [&](double x) { add_knot(model, x, cell_size); });
  }
  first_knot_.push_back(static_cast<int>(knots_.size()));
  add_knot(model, cells.x, cell_size);
}

/// Tops that touch come out equal.
void Polylines::add_knot(const model::Model& model, double x, const Point& cell_size) {
  knots_.push_back(x);
  double above = -huge<double>;
  for (int formation = 0; formation < formations_; ++formation) {
    const double depth = model::depth_at(model::top_of(model, formation), x * cell_size.x);
    if (depth > above + model.rounding()) above = depth;
    tops_.push_back(rounded_rows(above / cell_size.z));
  }
  tops_.push_back(huge<double>);
}

int Polylines::strip_at(double x) const {
  const kernels::Span strips = strips_in(static_cast<int>(std::clamp(x, 0.0, cells_.x - 1.0)));
  int strip = strips.begin;
  while (strip + 1 < strips.end && knots_[strip + 1] <= x) ++strip;
  return strip;
}

double Polylines::top(int formation, const Place& place) const {
  const auto [strip, x] = place;
  const double share = (x - knots_[strip]) / (knots_[strip + 1] - knots_[strip]);
  return std::lerp(tops_at(strip)[formation], tops_at(strip + 1)[formation], share);
}

bool Polylines::is_in(int formation, int strip) const {
  const auto left = tops_at(strip).subspan(formation), right = tops_at(strip + 1).subspan(formation);
  return (left[0] < left[1] || right[0] < right[1]) && std::min(left[0], right[0]) < cells_.z &&
         std::max(left[1], right[1]) > 0;
}

bool Polylines::joins(int formation, const Point& one, const Point& other) const {
  const auto [left, right] = one.x < other.x ? std::pair(one, other) : std::pair(other, one);
  int strip = strip_at(left.x);
  if (left.x == right.x) {
    return is_in(formation, strip) || (strip > 0 && knots_[strip] == left.x && is_in(formation, strip - 1));
  }
  for (; is_in(formation, strip); ++strip) {
    const double x = knots_[strip + 1];
    if (x >= right.x) return true;
    const double z = std::lerp(left.z, right.z, (x - left.x) / (right.x - left.x));
    const std::span<const double> tops = tops_at(strip + 1);
    if (z < tops[formation] - on_top || z > tops[formation + 1] + on_top) break;
  }
  return false;
}

}  // namespace raytrace::search
