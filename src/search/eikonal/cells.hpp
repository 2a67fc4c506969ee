#pragma once

#include <cmath>

#include "math/vec.hpp"

/// Positions in cells: a column, in 3-D a second one along y, and a row.
namespace raytrace::search {

/// Positions are rounded to multiples of this, so that corners either coincide or differ in float32.
inline constexpr double grain = 0x1p-19;
/// A point this near a top is on it, even if it was rounded along a steep one.
inline constexpr double on_top = 4 * grain;
/// A top this near a row lies on it. Nodes any closer would have times that float32 cannot tell apart, and
/// could hold each other too early.
inline constexpr double on_row = 1e-3;

inline double to_grain(double position) { return std::rint(position / grain) * grain; }

/// A top's depth, as the lattice holds it.
inline double rounded_rows(double rows) {
  return std::abs(rows - std::rint(rows)) < on_row ? std::rint(rows) : to_grain(rows);
}

template <int D, class T>
Vec<T, D> on_every_axis(T value) {
  return from_space<D>(Vec<T, 3>(value, value, value));
}

template <class T, int D>
Vec<T, D> at_depth(Vec<T, D> point, std::type_identity_t<T> z) {
  point.z = z;
  return point;
}

/// Visits the indices from `first` to `last`, both included, with depth fastest.
template <int D, class Visit>
void for_each_index(const Vec<int, D>& first, const Vec<int, D>& last, Visit visit) {
  for (Vec<int, D> index = first; index.x <= last.x;) {
    visit(static_cast<const Vec<int, D>&>(index));
    int axis = D - 1;
    for (; axis > 0 && index[axis] == last[axis]; --axis) index[axis] = first[axis];
    ++index[axis];
  }
}

}  // namespace raytrace::search
