#pragma once

#include "math/cubic.hpp"
#include "math/vec.hpp"

namespace raytrace::physics {

/// The local axes of a boundary in the plane: its unit tangent e, and the normal (-e.z, e.x), with
/// de/ds = curvature * normal. An interface's tangent points to the right, so its normal points down.
template <class T>
struct InterfaceBasis {
  Vec<T, 2> tangent;
  T curvature;

  /// From an interface's depth and its derivatives by x.
  RT_INLINE static InterfaceBasis on(const Horner<T>& depth) {
    const T cosine = 1 / sqrt(1 + depth.slope * depth.slope);
    return {{cosine, depth.slope * cosine}, depth.bend * cosine * cosine * cosine};
  }
  /// Vertical, with its normal to the right.
  RT_INLINE static InterfaceBasis wall() { return {{0, -1}, 0}; }

  RT_INLINE T along(const Vec<T, 2>& v) const { return dot(v, tangent); }
  RT_INLINE T across(const Vec<T, 2>& v) const { return cross(tangent, v); }

  RT_INLINE Vec<T, 2> vector(T tangential, T normal) const {
    return {tangential * tangent.x - normal * tangent.z, tangential * tangent.z + normal * tangent.x};
  }
};

}  // namespace raytrace::physics
