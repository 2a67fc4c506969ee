#pragma once

#include "physics/launch.hpp"

namespace raytrace::kernels {

/// The rays of a launch: a run of fans of `per_fan` angles each, or single rays if there are no angles.
template <int D>
struct RaySource {
  const physics::Launch<D>* fans = nullptr;
  const double* angles = nullptr;  ///< from the first ray's on, round the fan
  unsigned per_fan = 1;
  unsigned skipped = 0;  ///< rays of the first fan that come before
  unsigned first = 0;    ///< the ray that has index 0

  RT_INLINE physics::Launch<D> operator[](int index) const {
    assert(index >= 0 && skipped < per_fan);
    const unsigned ray = first + static_cast<unsigned>(index);
    physics::Launch<D> launch = fans[(skipped + ray) / per_fan];
    if (angles != nullptr) launch.angle = angles[ray % per_fan];
    return launch;
  }
};

}  // namespace raytrace::kernels
