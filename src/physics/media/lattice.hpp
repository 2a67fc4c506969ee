#pragma once

#include "math/vec.hpp"

namespace raytrace::physics {

/// Where a field's cells lie. A single polynomial has one cell of size `huge`.
template <class N, int D>
struct Lattice {
  Vec<N, D> origin;  ///< the centre of the first cell
  Vec<N, D> spacing, per_spacing;
  Vec<N, D> last;  ///< the number of cells less one
  /// position * per_span + bias runs from 0 at the first cell's centre to 1 at the last one's.
  Vec<N, D> per_span, bias;
};

template <int D>
Lattice<double, D> lattice_of(const Vec<double, D>& origin, const Vec<double, D>& spacing,
                              const Vec<double, D>& last) {
  const auto per_span =
      per_axis([](double size, double n) { return n > 0 ? 1 / (size * n) : 0; }, spacing, last);
  return {origin, spacing,  per_axis([](double size) { return 1 / size; }, spacing),
          last,   per_span, per_axis([](double first, double by) { return -first * by; }, origin, per_span)};
}

/// The indices of the cell that holds a point, as whole numbers of type N. The outer cells continue outward.
/// A lattice of scalars serves a packet of points.
template <class N, class L, int D>
RT_INLINE Vec<N, D> cell_at(const Lattice<L, D>& lattice, const Vec<N, D>& position) {
  const auto index = [](const N& at, const L& per_span, const L& bias, const L& last)
                         RT_LAMBDA { return nearest_whole(saturate(at * per_span + bias) * last); };
  return per_axis(index, position, lattice.per_span, lattice.bias, lattice.last);
}

template <class N, class L, int D>
RT_INLINE Vec<N, D> centre_of(const Lattice<L, D>& lattice, const Vec<N, D>& cell) {
  return per_axis([](const L& origin, const N& index, const L& spacing)
                      RT_LAMBDA { return origin + index * spacing; },
                  lattice.origin, cell, lattice.spacing);
}

/// How far from a cell's centre cell_at certainly gives that cell: half a cell, less its three roundings of
/// a number as large as the last index.
template <class T, int D>
RT_INLINE Vec<T, D> sure_reach(const Lattice<T, D>& lattice) {
  return per_axis([](T spacing, T last)
                      RT_LAMBDA { return spacing * (T(0.5) - 3 * epsilon<T> * (last + 2)); },
                  lattice.spacing, lattice.last);
}

}  // namespace raytrace::physics
