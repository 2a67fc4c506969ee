#pragma once

#include "math/number.hpp"
#include "math/patch.hpp"

/// The states that a ray can carry, each with its equations in traveltime t (Cerveny, Seismic Ray Theory).
/// The integrator needs only `map`, which applies a function to like components, and `rate`.
namespace raytrace::physics {

/// Position and slowness: dx/dt = v^2 p, dp/dt = -v abs(p)^2 grad v. This form has no division.
template <class N>
struct Kinematic {
  using Number = N;
  template <class M>
  using In = Kinematic<M>;
  static constexpr bool dynamic = false;

  N x, z, px, pz;

  template <class Function, class... States>
  RT_INLINE static Kinematic map(Function f, const States&... s) {
    return {f(s.x...), f(s.z...), f(s.px...), f(s.pz...)};
  }

  RT_INLINE Kinematic rate(const Sample<N>& v) const {
    const N v2 = v.value * v.value;
    const N pull = -v.value * (px * px + pz * pz);
    return {v2 * px, v2 * pz, pull * v.dx, pull * v.dz};
  }
};

/// Adds the paraxial ray. Per radian of take-off angle, it lies q away along the ray's normal
/// n = v (pz, -px), and its slowness differs by p along n: dq/dt = v^2 p, dp/dt = -(v_nn / v) q.
/// Out of the plane it lies sigma / v(shot) away: dsigma/dt = v^2.
template <class N>
struct Dynamic {
  using Number = N;
  template <class M>
  using In = Dynamic<M>;
  static constexpr bool dynamic = true;

  N x, z, px, pz, q, p, sigma;

  template <class Function, class... States>
  RT_INLINE static Dynamic map(Function f, const States&... s) {
    return {f(s.x...), f(s.z...), f(s.px...), f(s.pz...), f(s.q...), f(s.p...), f(s.sigma...)};
  }

  RT_INLINE Dynamic rate(const Sample<N>& v) const {
    const Kinematic<N> ray = Kinematic<N>{x, z, px, pz}.rate(v);
    const N v2 = v.value * v.value;
    const N across = (v.dxx * pz - ScalarOf<N>(2) * v.dxz * px) * pz + v.dzz * px * px;
    return {ray.x, ray.z, ray.px, ray.pz, v2 * p, -v.value * across * q, v2};
  }
};

/// Counts the caustics that a ray passes: the sign changes of q within its legs.
template <class N>
struct Caustics {
  N count, last_q;

  RT_INLINE void see(const N& q, const MaskOf<N>& active) {
    count += select(active && last_q * q < N(0), N(1), N(0));
    last_q = select(active, q, last_q);
  }
};

}  // namespace raytrace::physics
