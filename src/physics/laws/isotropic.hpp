#pragma once

#include "physics/laws/law.hpp"
#include "physics/paraxial.hpp"

namespace raytrace::physics {

/// One speed v in every direction, so a ray runs along its slowness p.
template <int D>
struct Isotropic {
  static constexpr int dimension = D;
  static constexpr int parameters = 1;
  static constexpr bool isotropic = true;
  template <class N>
  using Rock = Sample<N, D>;
  template <class N>
  struct Form {};

  template <class Layer>
  RT_INLINE static const auto& field(const Layer& layer, Wave wave, int /*parameter*/) {
    return layer.velocity(wave);
  }

  template <class T, class Layer>
  RT_INLINE static Form<T> form(const Layer& /*layer*/, Wave /*wave*/) {
    return {};
  }

  template <class N, class Parameter>
  RT_INLINE static auto rock(Parameter parameter, const Form<N>& /*form*/) {
    return parameter(0);
  }

  /// dx/dt = v^2 p and dp/dt = -v abs(p)^2 grad v, from the Hamiltonian v^2 abs(p)^2 / 2. This form has no
  /// division.
  template <class N>
  RT_INLINE static Kinematic<N, D> rate(const Kinematic<N, D>& ray, const Rock<N>& v) {
    const N v2 = v.value * v.value;
    const N pull = -v.value * squared_norm(ray.slowness);
    return {v2 * ray.slowness, pull * v.gradient};
  }

  /// Adds dQ/dt = v^2 P, dP/dt = -(v_nn / v) Q and dsigma/dt = v^2.
  template <class N>
  RT_INLINE static Dynamic<N> rate(const Dynamic<N>& ray, const Rock<N>& v) {
    const Kinematic<N, D> central = rate(Kinematic<N, D>{ray.position, ray.slowness}, v);
    const N v2 = v.value * v.value;
    const Vec<N, D>& p = ray.slowness;
    const Hessian<N, D>& h = v.hessian;
    const N v_nn_per_v2 = (h.xx * p.z - ScalarOf<N>(2) * h.xz * p.x) * p.z + h.zz * p.x * p.x;
    return {central.position, central.slowness, v2 * ray.P, -v.value * v_nn_per_v2 * ray.Q, v2};
  }

  template <class N>
  RT_INLINE static Paraxial<N> rate(const Paraxial<N>& ray, const Rock<N>& v) {
    return paraxial_rate<Isotropic>(ray, v);
  }

  template <class N, class Normal>
  RT_INLINE static N phase_speed(const Rock<N>& v, const Normal& /*normal*/) {
    return v.value;
  }

  template <class T>
  RT_INLINE static Rock<T> slowed(const Rock<T>& v, T share) {
    return {.value = share * v.value};
  }

  template <class T>
  RT_INLINE static T ray_speed(const Rock<T>& v, const Vec<T, D>& /*direction*/) {
    return v.value;
  }

  template <class T>
  RT_INLINE static Vec<T, D> slowness_toward(const Rock<T>& v, const Vec<T, D>& direction) {
    return direction / v.value;
  }

  template <class N>
  RT_INLINE static Vec<N, D> ray_slowness(const Vec<N, D>& slowness, const Vec<N, D>& /*ray_velocity*/) {
    return slowness;
  }

  template <class N>
  RT_INLINE static N drift(const Vec<N, D>& slowness, const Rock<N>& v) {
    return abs(v.value * norm(slowness) - 1);
  }

  /// Keeps the tangential slowness, and v abs(p) too, so that the drift at a ray's end tells of all its legs.
  template <class T>
  requires(D == 2) RT_INLINE static bool refract(Vec<T, D>& slowness, const InterfaceBasis<T>& basis,
                                                 const Rock<T>& before, const Rock<T>& after, T side) {
    assert(abs(side) == 1);
    if (!(after.value > 0)) return false;
    const T along = basis.along(slowness);
    const T across = basis.across(slowness);
    const T share = growth(before.value, after.value);
    const T squared = across * across + (along * along + across * across) * share;
    if (squared < 0) return false;
    slowness = basis.vector(along, side * sqrt(squared));
    return true;
  }

  /// The same in space, about a unit normal. It also takes dual numbers.
  template <class N>
  requires(D == 3) RT_INLINE
      static bool refract(Vec<N, D>& slowness, const Vec<N, D>& normal, const Rock<N>& before,
                          const Rock<N>& after, ScalarOf<N> side) {
    if (!(after.value > 0)) return false;
    const N across = dot(slowness, normal);
    const N squared = across * across + squared_norm(slowness) * growth(before.value, after.value);
    if (squared < 0) return false;
    slowness = slowness + (side * sqrt(squared) - across) * normal;
    return true;
  }

 private:
  /// The share of itself by which abs(p)^2 grows from one speed to another.
  template <class N>
  RT_INLINE static N growth(const N& v1, const N& v2) {
    // Two fields that meet without a jump differ by their rounding, which must not stop a grazing ray.
    constexpr ScalarOf<N> same_speed = 16 * epsilon<ScalarOf<N>>;
    return abs(v1 - v2) <= same_speed * v1 ? N(0) : (v1 - v2) * (v1 + v2) / (v2 * v2);
  }
};

static_assert(RefractingLaw<Isotropic<2>> && RefractingLaw<Isotropic<3>>);

}  // namespace raytrace::physics
