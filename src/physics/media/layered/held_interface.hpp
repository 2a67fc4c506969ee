#pragma once

#include "math/vec.hpp"
#include "physics/media/curve.hpp"

namespace raytrace::physics {

/// The top or bottom of a ray's layer: as much of it as proves that a step does not touch it.
template <class N>
struct HeldInterface {
  using T = ScalarOf<N>;

  CurvePiece<N> piece;
  N bend, kink, steepest;  ///< the whole curve's
  N depth;                 ///< where the last step ended

  RT_INLINE static HeldInterface at(const Curve<T>& curve, T x) {
    const CurvePiece<T> piece = curve.pieces[strip_at(curve.pieces, curve.count, x)];
    return {piece, curve.bend, curve.kink, curve.steepest, depth_at(piece, x).value};
  }

  /// A least gap between the interface and a step: the lesser of the gaps at its ends, less what the step and
  /// the interface can leave their chords by. `side` is +1 for a ray below the interface, and
  /// `curve_of(lane)` is that lane's curve. The accepted lanes move on to the step's end.
  template <class Step, class CurveOf>
  RT_INLINE N clearance(T side, const Step& step, const MaskOf<N>& accepted, CurveOf curve_of) {
    const Vec<N, 2> end = step.start.position + step.change.position;
    const N run = abs(step.change.position.x);
    const Vec<N, 2> sag = step.sag();
    const MaskOf<N> next_piece = both(accepted, end.x < piece.left || end.x > piece.right);
    for_each_lane(next_piece, [&](int i) {
      const Curve<T>& curve = curve_of(i);
      set_lane<N>(piece, i, curve.pieces[strip_at(curve.pieces, curve.count, lane(end.x, i))]);
    });
    const N before = side * (step.start.position.z - depth);
    depth = select(accepted, depth_at(piece, end.x).value, depth);
    const N leeway = sag.z + steepest * sag.x + run * (bend * run + select(next_piece, kink, N(0)));
    return min(before, side * (end.z - depth)) - leeway;
  }
};

}  // namespace raytrace::physics
