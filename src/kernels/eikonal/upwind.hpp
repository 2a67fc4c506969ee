#pragma once

#include "math/number.hpp"

namespace raytrace::kernels {

/// A one-sided derivative of the time along an axis, toward the node and times its distance from the source:
/// gain * change + value, where `change` is what the node's pace is to differ by from some reference.
template <class N>
struct Derivative {
  N gain, value;
};

/// The two nodes on a node's upwind side along one axis. r is the distance from the source.
template <class N>
struct UpwindSide {
  N near, far;  ///< their paces
  N lean;       ///< the node's offset x from the source, along the way from them to it
  N cells;      ///< r^2 over the spacing
  MaskOf<N> is_smooth;

  /// Where the farther node is the later, the front has turned between them, and only the nearer is used.
  /// It turns where r dt/dx is `neutral`, which is 0 unless rays run off the front's normal.
  RT_INLINE static UpwindSide of(const N& near, const N& far, const N& lean, const N& cells,
                                 const N& neutral = N(0)) {
    return {near, far, lean, cells, far * cells <= near * (cells + lean) - neutral};
  }

  /// With t = r pace, r dt/dx = x pace + r^2 d(pace)/dx, which needs no root. In smooth rock the pace is
  /// smooth right up to the source.
  RT_INLINE Derivative<N> by_pace(const N& reference) const {
    return {lean + gain(), lean * reference + cells * difference(reference, near, far)};
  }

  /// With t = r slowness + delay, r dt/dx = x slowness + r d(delay)/dx (Luo and Qian, 2012). Beyond a slow
  /// layer or a gap the delay is nearly constant, whereas the pace falls as 1 / r.
  RT_INLINE Derivative<N> by_delay(const N& reference, const N& slowness, const N& r2, float spacing) const {
    const auto delay = [&](const N& pace, float back) RT_LAMBDA {
      return (pace - slowness) * sqrt(max(r2 + back * (back - 2 * lean), N(0)));
    };
    const N r = sqrt(r2);
    const N rise = difference((reference - slowness) * r, delay(near, spacing), delay(far, 2 * spacing));
    return {gain(), lean * slowness + (1 / spacing) * r * rise};
  }

 private:
  RT_INLINE N gain() const { return select(is_smooth, N(1.5F), N(1)) * cells; }

  RT_INLINE N difference(const N& here, const N& one_back, const N& two_back) const {
    const N rise = here - one_back;
    return rise + select(is_smooth, 0.5F * (rise - (one_back - two_back)), N(0));
  }
};

}  // namespace raytrace::kernels
