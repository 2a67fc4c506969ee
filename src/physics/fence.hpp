#pragma once

#include "physics/curve.hpp"

namespace raytrace::physics {

/// The top or bottom of a ray's layer, as much of it as proves that a step does not touch it.
template <class N>
struct Fence {
  using T = ScalarOf<N>;

  CurvePiece<N> piece;
  N bend, kink, steepest;
  N depth;  ///< where the last step ended

  RT_INLINE static Fence at(const Curve<T>& curve, T x) {
    const CurvePiece<T> piece = curve.pieces[strip_at(curve.pieces, curve.count, x)];
    return {piece, curve.bend, curve.kink, curve.steepest, depth_at(piece, x).value};
  }

  /// A least gap between the fence and a step that ends at x: the lesser of the gaps at its ends, less what
  /// the step and the fence can leave their chords by. `side` is +1 for a ray below the fence, and
  /// `curve_of(lane)` is that lane's curve.
  template <class CurveOf>
  RT_INLINE N clearance(T side, const N& start_z, const N& x, const N& z, const N& run, const N& sag_x,
                        const N& sag_z, CurveOf curve_of) {
    const MaskOf<N> moved_on = x < piece.left || x > piece.right;
    for_each_lane(moved_on, [&](int i) {
      const Curve<T>& curve = curve_of(i);
      set_lane<N>(piece, i, curve.pieces[strip_at(curve.pieces, curve.count, lane(x, i))]);
    });
    const N before = side * (start_z - depth);
    depth = depth_at(piece, x).value;
    const N leeway = sag_z + steepest * sag_x + run * (bend * run + select(moved_on, kink, N(0)));
    return min(before, side * (z - depth)) - leeway;
  }
};

}  // namespace raytrace::physics
