#pragma once

#include "physics/integrate/step.hpp"

namespace raytrace::physics {

/// Whether a ray may turn from sinking to rising within a step. Under anisotropy that is told by its
/// velocity, of which the step's last rate is only a stage's estimate.
template <class L, class Step, class N = typename Step::N>
RT_INLINE MaskOf<N> may_turn(const Step& step) {
  if constexpr (L::isotropic) {
    const N& pz = step.start.slowness.z;
    return both(pz >= N(0), pz + step.change.slowness.z < N(0));
  } else {
    const auto &first = step.first_rate.position, &last = step.last_rate.position;
    return both(first.z >= N(0), last.z < taxicab_norm(last - first));
  }
}

/// The share of a step at which it does; else `huge`. `rate` is the ray equations.
template <class L, class Step, class Rate, class T = typename Step::N>
RT_INLINE T turning_share(const Step& step, Rate rate) {
  if constexpr (L::isotropic) {
    return step.start.slowness.z >= 0 ? first_closing(step.slowness().z, T(0)) : T{huge<T>};
  } else {
    if (!may_turn<L>(step)) return huge<T>;
    const T first = step.first_rate.position.z,
            last = rate(step.start + step.change, Stage::again).position.z;
    return last < 0 ? first / (first - last) : T{huge<T>};
  }
}

}  // namespace raytrace::physics
