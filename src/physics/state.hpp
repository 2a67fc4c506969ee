#pragma once

#include "math/vec.hpp"

/// What a ray carries and a stepper integrates. A state holds numbers of one type only, so a ray can move
/// in and out of a SIMD lane. Symbols are those of Cerveny, Seismic Ray Theory (2001).
namespace raytrace::physics {

/// Position and slowness: all that paths and traveltimes need.
template <class N, int D>
struct Kinematic {
  using Number = N;
  template <class M>
  using In = Kinematic<M, D>;
  static constexpr int dimension = D;
  static constexpr bool dynamic = false;

  Vec<N, D> position, slowness;

  RT_INLINE static Kinematic at_point_source(const Vec<N, D>& source, const Vec<N, D>& slowness,
                                             const N& /*phase_slowness*/) {
    return {source, slowness};
  }

  /// The state whose every number is f of the like numbers of other states.
  template <class Function, class... States>
  RT_INLINE static Kinematic map(Function f, const States&... s) {
    return {per_axis(f, s.position...), per_axis(f, s.slowness...)};
  }
};

/// Adds dynamic ray tracing, for amplitudes. Per radian of take-off angle the paraxial ray lies Q away along
/// the wavefront, n = (pz, -px) / abs(p), and its slowness differs by P along n. Out of the plane it lies
/// sigma / c(shot) away, with c the phase speed. In isotropic rock these are ray-centred coordinates.
template <class N>
struct Dynamic {
  using Number = N;
  template <class M>
  using In = Dynamic<M>;
  static constexpr int dimension = 2;
  static constexpr bool dynamic = true;

  Vec<N, 2> position, slowness;
  N Q, P, sigma;

  RT_INLINE static Dynamic at_point_source(const Vec<N, 2>& source, const Vec<N, 2>& slowness,
                                           const N& phase_slowness) {
    return {source, slowness, 0, phase_slowness, 0};
  }

  template <class Function, class... States>
  RT_INLINE static Dynamic map(Function f, const States&... s) {
    return {per_axis(f, s.position...), per_axis(f, s.slowness...), f(s.Q...), f(s.P...), f(s.sigma...)};
  }
};

template <class S>
concept RayState = requires(S state) {
  typename S::Number;
  state.position;
  state.slowness;
  S::dimension;
  S::dynamic;
};

template <RayState S>
RT_INLINE S operator+(const S& a, const S& b) {
  using N = typename S::Number;
  return S::map([](const N& u, const N& v) RT_LAMBDA { return u + v; }, a, b);
}

template <RayState S>
RT_INLINE S operator-(const S& a, const S& b) {
  using N = typename S::Number;
  return S::map([](const N& u, const N& v) RT_LAMBDA { return u - v; }, a, b);
}

template <RayState S>
RT_INLINE S operator*(const typename S::Number& factor, const S& a) {
  using N = typename S::Number;
  return S::map([&](const N& u) RT_LAMBDA { return factor * u; }, a);
}

/// Of the angle between a ray and its wavefront's normal. It turns a width on the wavefront into one across
/// the ray.
template <class T, int D>
RT_INLINE T obliquity_cosine(const Vec<T, D>& slowness, const Vec<T, D>& ray_slowness) {
  return sqrt(squared_norm(ray_slowness) / squared_norm(slowness));
}

}  // namespace raytrace::physics
